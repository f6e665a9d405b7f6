mod brute;
mod generator;

kit::stress!(puzzle::solve, generator::generate, brute::brute);
