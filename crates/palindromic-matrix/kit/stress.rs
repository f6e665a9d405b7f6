mod brute;
mod generator;

kit::stress!(palindromic_matrix::solve, generator::generate, brute::brute);
