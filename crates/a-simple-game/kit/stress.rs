mod brute;
mod generator;

kit::stress!(a_simple_game::solve, generator::generate, brute::brute);
