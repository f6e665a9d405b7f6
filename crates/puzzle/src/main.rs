fn main() {
    contest::main(puzzle::solve);
}
