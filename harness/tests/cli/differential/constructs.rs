//! Code whose meaning depends on the crate that it is in. Each compiles under every edition.
//!
//! `ID` becomes a number. `ALGO` is the path to the part in `algo`, and `HERE` is that path from
//! inside. The solution knows `base` as `ground`, and its expression can use `n: i64`.

pub struct Construct {
    pub base: &'static str,
    pub algo: &'static str,
    pub solution: &'static str,
    pub expression: &'static str,
}

const NOTHING: Construct = Construct { base: "", algo: "", solution: "", expression: "" };

pub const CONSTRUCTS: [Construct; 29] = [
    // A method and a field that only their own crate sees.
    Construct {
        algo: "pub struct TreeID { data: Vec<i64>, pub(crate) size: i64, view: ViewID }
            pub struct ViewID { pub size: i64 } impl ViewID { pub fn len(&self) -> i64 { self.size } }
            impl TreeID { pub fn new(n: i64) -> Self { Self { data: vec![], size: -n, view: ViewID { size: n } } }
                pub(crate) fn len(&self) -> i64 { 1000 } pub fn own(&self) -> i64 { self.len() + self.size } }
            impl std::ops::Deref for TreeID { type Target = ViewID; fn deref(&self) -> &ViewID { &self.view } }",
        expression: "{ let it = ALGO::TreeID::new(n); (it.len(), it.size, it.own()) }",
        ..NOTHING
    },
    // A glob brings no item that is private to its crate.
    Construct {
        algo: "pub mod globID { pub(crate) fn drop(_: i64) -> i64 { 7 } pub fn usedID() -> i64 { drop(0) } }",
        expression: "{ use ALGO::globID::*; (drop(n), usedID()) }",
        ..NOTHING
    },
    // The solution's macro has the name of one of std's that the library calls.
    Construct {
        algo: "pub fn countID(n: i64) -> i64 { let mut c = 0; for _ in 0..n { assert_ne!({ c += 1; c }, 0); } c }",
        solution: "macro_rules! assert_ne { ($($t:tt)*) => {} }",
        expression: "ALGO::countID(n)",
        ..NOTHING
    },
    // A library's macro has the name of one of std's that the solution calls.
    Construct {
        base: "mod quietID { #[macro_export] macro_rules! stringify { ($x:tt) => { \"theirs\" } } }",
        expression: "(stringify!(n), ground::stringify!(n))",
        ..NOTHING
    },
    // An exported macro has an attribute for a tool.
    Construct {
        base: "#[macro_export] #[rustfmt::skip] macro_rules! tidyID { ($x:expr) => { $x + 1 } }",
        algo: "#[macro_export] #[clippy::format_args] macro_rules! loggedID { ($x:expr) => { $x + 2 } }
            #[cfg_attr(not(test), rustfmt::skip)] pub mod skippedID { #[macro_export] macro_rules! insideID { () => { 3 } } }",
        solution: "use ground::tidyID;",
        expression: "(tidyID!(n), algo::loggedID!(n), algo::insideID!())",
    },
    // Two crates export one name.
    Construct {
        base: "#[macro_export] macro_rules! twiceID { ($x:expr) => { $x * 2 } }",
        algo: "#[macro_export] macro_rules! twiceID { ($x:expr) => { $x * 20 } } pub fn bothID(n: i64) -> i64 { twiceID!(n) + base::twiceID!(n) }",
        solution: "use ground::twiceID;",
        expression: "(twiceID!(n), algo::twiceID!(n), ALGO::bothID(n))",
    },
    // A macro finds its helper where it is called, or with `local_inner_macros` at home.
    Construct {
        algo: "#[macro_export] macro_rules! helpID { () => { 1 } }
            #[macro_export] macro_rules! thereID { () => { helpID!() } }
            #[macro_export(local_inner_macros)] macro_rules! homeID { () => { helpID!() } }",
        solution: "macro_rules! helpID { () => { 2 } }",
        expression: "(algo::thereID!(), algo::homeID!())",
        ..NOTHING
    },
    // `$crate` is the macro's crate, and `crate` is the caller's.
    Construct {
        base: "pub const WHOID: i64 = 1; #[macro_export] macro_rules! whoID { () => { ($crate::WHOID, crate::whoID::WHO) } }
            pub mod whoID { pub const WHO: i64 = 2; }",
        algo: "pub fn askID() -> i64 { base::WHOID + base::whoID::WHO } pub const SAMEID: i64 = 3;
            #[macro_export] macro_rules! sameID { () => { $HERE::SAMEID } }",
        expression: "(ALGO::askID(), algo::sameID!())",
        ..NOTHING
    },
    // Each crate has its own features, and a macro sees those of its caller.
    Construct {
        algo: "#[cfg(feature = \"wide\")] pub const WIDTHID: i64 = 64; #[cfg(not(feature = \"wide\"))] pub const WIDTHID: i64 = 32;
            #[macro_export] macro_rules! wideID { () => { cfg!(feature = \"wide\") } }
            pub fn stepID(n: i64) -> i64 { #[cfg(feature = \"wide\")] let n = n + 1; n }",
        expression: "(ALGO::WIDTHID, algo::wideID!(), cfg!(feature = \"wide\"), ALGO::stepID(n))",
        ..NOTHING
    },
    Construct {
        algo: "pub fn scriptID() -> bool { cfg!(all(scripted, not(test))) }
            #[cfg_attr(scripted, derive(Debug))] pub struct ShownID;",
        expression: "(ALGO::scriptID(), cfg!(scripted), ALGO::ShownID)",
        ..NOTHING
    },
    // Bare rustc takes the branch that the analysis did not see.
    Construct {
        algo: "fn slowID(n: i64) -> i64 { HERE::CarefulID(n).checked() } fn quickID(n: i64) -> i64 { n }
            struct CarefulID(i64); impl CarefulID { fn checked(&self) -> i64 { self.0 + 100 } }
            pub fn eitherID(n: i64) -> i64 { #[cfg(debug_assertions)] return slowID(n); quickID(n) }",
        expression: "ALGO::eitherID(n)",
        ..NOTHING
    },
    // An `impl` on an alias, in a module that nothing names.
    Construct {
        algo: "#[derive(Clone, Copy)] pub struct MintID<const M: i64>(pub i64);
            impl<const M: i64> std::ops::Deref for MintID<M> { type Target = i64; fn deref(&self) -> &i64 { &self.0 } }
            mod powerID { type M = HERE::MintID<1009>; impl M { pub fn pow(self, e: u32) -> i64 { (0..e).fold(1, |a, _| a * self.0 % 1009) } }
                impl std::ops::Neg for M { type Output = i64; fn neg(self) -> i64 { 1009 - self.0 } } }",
        expression: "(ALGO::MintID::<1009>(2).pow(n as u32), -ALGO::MintID::<1009>(n))",
        ..NOTHING
    },
    // Without its `impl`, the call would fall to the target of `Deref`.
    Construct {
        base: "pub trait SizeID { fn size(&self) -> usize { std::mem::size_of_val(self) } fn spare(&self); } impl SizeID for u8 { fn spare(&self) {} }",
        algo: "pub struct PairID(pub u8, pub u8); impl std::ops::Deref for PairID { type Target = u8; fn deref(&self) -> &u8 { &self.0 } }
            mod hiddenID { fn never() { impl base::SizeID for HERE::PairID { fn spare(&self) {} } } }",
        solution: "use ground::SizeID as _;",
        expression: "ALGO::PairID(1, 2).size()",
    },
    // `impl` blocks that macros write, for a given type and behind a projection.
    Construct {
        algo: "pub struct NumID(pub i64); pub trait PickID { type It; } struct KeyID; impl PickID for KeyID { type It = NumID; }
            mod opsID { macro_rules! op { ($t:ty, $name:ident, $f:ident) => { impl std::ops::$name<i64> for $t { type Output = i64; fn $f(self, o: i64) -> i64 { self.0.$f(o) } } } }
                op!(super::NumID, Add, add); }
            mod showID { impl std::fmt::Debug for super::NumID { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.pad(\"num\") } } }",
        expression: "(ALGO::NumID(n) + 1, ALGO::NumID(0))",
        ..NOTHING
    },
    // A library's type is called like one of std's, which another module extends.
    Construct {
        algo: "mod ownID { pub struct Vec; } pub trait DepthID { fn depth(&self) -> i64 { 1 } } impl DepthID for [i64] {}
            mod deepID { impl super::DepthID for Vec<i64> { fn depth(&self) -> i64 { 2 } } }",
        expression: "{ use ALGO::DepthID; vec![n].depth() }",
        ..NOTHING
    },
    // A blanket `impl` whose bound nothing else names, and a `Drop` far away.
    Construct {
        algo: "pub trait NiceID { fn nice(&self) -> i64; } trait BoundID {} impl BoundID for i64 {} impl<T: BoundID> NiceID for T { fn nice(&self) -> i64 { 5 } }
            pub struct LoudID; mod dropID { const _: () = { impl Drop for super::LoudID { fn drop(&mut self) { println!(\"dropped\") } } }; }",
        expression: "{ let _loud = ALGO::LoudID; ALGO::NiceID::nice(&n) }",
        ..NOTHING
    },
    Construct {
        algo: "pub fn rescopeID(n: i64) -> bool { let cell = std::cell::RefCell::new(vec![0]);
            let free = if n > 30 { true } else if let Some(_) = cell.borrow().get(n as usize) { false } else { cell.try_borrow_mut().is_ok() }; free }",
        solution: "fn rescopeID(n: i64) -> bool { let lock = std::sync::Mutex::new(Some(n));
            let free = if let None = *lock.lock().unwrap() { false } else { lock.try_lock().is_ok() }; free }",
        expression: "(ALGO::rescopeID(n), rescopeID(n))",
        ..NOTHING
    },
    Construct {
        base: "pub fn itemsID() -> [usize; 2] { let boxed: Box<[u8]> = Box::new([1]);
            let sizes = [[1u8].into_iter().map(|it| std::mem::size_of_val(&it)).sum(), boxed.into_iter().map(|it| std::mem::size_of_val(&it)).sum()]; sizes }",
        expression: "(ground::itemsID(), [1u8].into_iter().map(|it| std::mem::size_of_val(&it)).sum::<usize>())",
        ..NOTHING
    },
    Construct {
        algo: "struct SayID(i64); impl Drop for SayID { fn drop(&mut self) { println!(\"drop {}\", self.0) } }
            pub fn captureID(n: i64) { let pair = (SayID(n), SayID(0)); { let take = || { let _first = pair.0; }; take(); } println!(\"after\"); }",
        expression: "ALGO::captureID(n)",
        ..NOTHING
    },
    Construct {
        base: "#[macro_export] macro_rules! fragmentID { ($x:expr) => { 1 }; (_) => { 2 } }
            #[macro_export] macro_rules! patternID { ($p:pat) => { 1 }; ($($t:tt)*) => { 2 } }",
        expression: "(ground::fragmentID!(_), ground::patternID!(1 | 2))",
        ..NOTHING
    },
    // A macro reads a trait's definition, and writes an `impl` of it.
    Construct {
        algo: "pub trait ReadID { fn read(&self) -> i64 { 4 } } pub struct HeldID;
            macro_rules! delegateID { ($on:ty, pub trait $name:ident) => { impl $name for $on {} } }
            mod farID { use super::*; delegateID!(HeldID, pub trait ReadID); }",
        expression: "ALGO::ReadID::read(&ALGO::HeldID)",
        ..NOTHING
    },
    // A module of the solution is called like a crate.
    Construct {
        base: "pub const VALUEID: i64 = 1;",
        solution: "mod nestID { pub mod ground { pub const VALUEID: i64 = 2; } pub fn both() -> [i64; 2] { [ground::VALUEID, ::ground::VALUEID] }
            pub mod inner { use super::*; pub fn one() -> i64 { ground::VALUEID } } }",
        expression: "(nestID::both(), nestID::inner::one())",
        ..NOTHING
    },
    // Imports of imports, of std, and of an enum's variants.
    Construct {
        base: "pub enum SideID { Left, Right } pub fn sideID(n: i64) -> SideID { if n > 4 { SideID::Left } else { SideID::Right } } pub struct SpareID;",
        algo: "pub mod preludeID { pub use base::{SideID::{self, *}, SpareID, sideID as pick}; pub use std::{cmp::max as larger, fmt::Write}; pub mod more { pub use std::cmp::*; } }",
        expression: "{ use ALGO::preludeID::*; let mut s = String::new(); s.write_char('a').unwrap(); (matches!(pick(n), Left), larger(n, 4), more::min(n, 4), s) }",
        ..NOTHING
    },
    // A macro is given the name of a crate.
    Construct {
        base: "pub fn givenID(n: i64) -> i64 { n * 3 }",
        algo: "macro_rules! callID { ($c:ident, $n:expr) => { $c::givenID($n) + ::$c::givenID(1) } } pub fn throughID(n: i64) -> i64 { callID!(base, n) }
            pub mod frontID { macro_rules! all { ($($c:ident),*) => { $(pub mod $c { pub use ::$c::*; })* } } all!(base); }",
        expression: "(ALGO::throughID(n), ALGO::frontID::base::givenID(n))",
        ..NOTHING
    },
    // Items that macros make, and a name that only a format string has.
    Construct {
        algo: "pub struct DiceID; macro_rules! faceID { ($t:ident) => { pub fn $t(&self) -> $t { 6 } } } impl DiceID { faceID!(u32); }
            pub mod madeID { macro_rules! make { ($n:ident) => { #[derive(Debug)] pub struct $n; } } make!(Made); thread_local!(pub static SEEN: i64 = 8); }
            const WIDEID: usize = 5; pub fn padID(n: i64) -> String { format!(\"{n:WIDEID$}\", n = n) }",
        expression: "(ALGO::DiceID.u32(), ALGO::madeID::Made, ALGO::madeID::SEEN.with(|it| *it), ALGO::padID(n))",
        ..NOTHING
    },
    // The solution implements a library's trait, of which nothing calls a part.
    Construct {
        algo: "pub trait MonoidID { const ONE: i64; fn op(a: i64) -> i64; fn spare(); fn other() {} } pub fn foldID<M: MonoidID>(n: i64) -> i64 { M::op(n) }",
        solution: "struct SumID; impl ALGO::MonoidID for SumID { const ONE: i64 = 0; fn op(a: i64) -> i64 { a + 1 } fn spare() {} }",
        expression: "ALGO::foldID::<SumID>(n)",
        ..NOTHING
    },
    // Nothing names an allocator.
    Construct {
        base: "pub static COUNTID: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
            mod allocatorID { use std::alloc::*; struct Counting; #[global_allocator] static IT: Counting = Counting;
                unsafe impl GlobalAlloc for Counting {
                    unsafe fn alloc(&self, l: Layout) -> *mut u8 { super::COUNTID.store(true, std::sync::atomic::Ordering::Relaxed); unsafe { System.alloc(l) } }
                    unsafe fn dealloc(&self, p: *mut u8, l: Layout) { unsafe { System.dealloc(p, l) } } } }",
        expression: "ground::COUNTID.load(std::sync::atomic::Ordering::Relaxed)",
        ..NOTHING
    },
    Construct {
        base: "extern crate alloc as heapID; extern crate self as myselfID; pub mod listID { pub fn list() -> heapID::vec::Vec<i64> { heapID::vec![myselfID::LASTID] } } const LASTID: i64 = 9;",
        solution: "extern crate ground as floorID;",
        expression: "floorID::listID::list()",
        ..NOTHING
    },
    // Visibility that a macro writes, and that names a module.
    Construct {
        algo: "pub mod outerID { pub struct Cell(pub i64); macro_rules! private { () => { pub(crate) fn abs(&self) -> i64 { -1 } } } impl Cell { private!(); }
                pub mod inner { impl super::Cell { pub(in HERE::outerID) fn signum(&self) -> i64 { -2 } } } pub fn own() -> i64 { Cell(0).abs() + Cell(0).signum() }
                impl std::ops::Deref for Cell { type Target = i64; fn deref(&self) -> &i64 { &self.0 } } }",
        expression: "(ALGO::outerID::Cell(n).abs(), ALGO::outerID::Cell(n).signum(), ALGO::outerID::own())",
        ..NOTHING
    },
];
