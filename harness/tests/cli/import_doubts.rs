//! An import names its problems well, and leaves nothing out or merges it in silence.

use crate::layouts::package;
use crate::sandbox::Sandbox;

fn printing(text: &str) -> String {
    format!("pub fn main() {{ println!({text:?}) }}")
}

#[test]
fn a_name_comes_from_the_part_of_the_path_that_differs() {
    let sandbox = Sandbox::new();
    for year in ["y21", "y22"] {
        let files = [("Cargo.toml", &*package("day1", "")), ("src/main.rs", &printing(year))];
        sandbox.write_all(&format!("../old/{year}/day1"), &files);
    }
    for file in ["dice/mod", "towers/mod", "coins/mine", "grid/mine"] {
        sandbox.write(&format!("../old/cses/{file}.rs"), printing(file));
    }
    sandbox.run(&["import", "../old"]).exits(0);
    let names = ["coins-mine", "dice", "grid-mine", "towers", "y21-day1", "y22-day1"];
    assert_eq!(sandbox.list("cases"), names);
    sandbox.write("../old/y22/day1/src/main.rs", printing("edited"));
    sandbox.run(&["import", "../old"]).exits(0).says("6 here already");
}
