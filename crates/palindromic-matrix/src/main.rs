fn main() {
    contest::main(palindromic_matrix::solve);
}
