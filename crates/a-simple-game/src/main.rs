fn main() {
    contest::main(a_simple_game::solve);
}
