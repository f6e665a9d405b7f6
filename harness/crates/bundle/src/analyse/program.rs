//! The pieces of all crates in one list, each with the uses that stand in it.

use super::pieces::{Kind, Piece};
use super::trace::{Mark, Use};
use super::unit::{Unit, Units};
use crate::crates::{BINARY, Crate};
use crate::text::Origin;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

pub struct ReferenceGraph {
    pub crates: Vec<Crate>,
    /// The crates that can be in the bundle, by their indices.
    pub units: Units,
    /// Why each of the others cannot, unless the judge supplies it.
    pub obstacles: BTreeMap<usize, String>,
    pub pieces: Vec<Piece>,
    /// For each piece, the index of its crate.
    pub owners: Vec<usize>,
    /// For each piece, the uses in its own text.
    pub references: Vec<Vec<Reference>>,
    /// The pieces of each unit, by the id of its crate.
    ranges: HashMap<u64, Range<usize>>,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub written: Use,
    pub target: usize,
}

impl ReferenceGraph {
    pub fn new(crates: Vec<Crate>, mut units: Units) -> Self {
        let mut obstacles = BTreeMap::new();
        for (index, krate) in crates.iter().enumerate().filter(|(_, it)| !it.is_supplied) {
            let failure = units.get(&index).and_then(|unit| unit.failure.as_ref());
            let obstacle = if krate.is_proc_macro {
                Some("it is a procedural macro; use `macro_rules!`, or write its code out".into())
            } else if let Some(library) = krate.script.linked_libs.first() {
                Some(format!("its build script links the native library `{library}`"))
            } else {
                failure.map(|failure| format!("it does not compile from its text alone\n{failure}"))
            };
            obstacles.extend(obstacle.map(|obstacle| (index, obstacle)));
        }
        units.retain(|index, _| !obstacles.contains_key(index));
        let linked = linked(&crates, &units);
        units.retain(|index, _| linked.contains(index));
        let mut program = Self {
            crates,
            units: Units::new(),
            obstacles,
            pieces: Vec::new(),
            owners: Vec::new(),
            references: Vec::new(),
            ranges: HashMap::new(),
        };
        for (&index, unit) in &mut units {
            program.add_pieces(index, std::mem::take(&mut unit.pieces));
        }
        for written in units.values().flat_map(|unit| &unit.uses) {
            program.add_use(*written);
        }
        Self { units, ..program }
    }

    fn add_pieces(&mut self, owner: usize, pieces: Vec<Piece>) {
        let first = self.pieces.len();
        self.ranges.insert(self.crates[owner].id, first..first + pieces.len());
        for piece in pieces {
            self.pieces.push(Piece { parent: piece.parent.map(|parent| first + parent), ..piece });
            self.owners.push(owner);
            self.references.push(Vec::new());
        }
    }

    fn add_use(&mut self, written: Use) {
        let (Some(holder), Some(target)) =
            (self.piece_at(written.site), self.piece(written.target))
        else {
            return;
        };
        let reference = Reference { written, target };
        if self.pieces[holder].kind != Kind::ImportGroup {
            return self.references[holder].push(reference);
        }
        for child in self.children(holder).collect::<Vec<usize>>() {
            if matches!(&self.pieces[child].kind, Kind::Import(it) if it.names_its_group) {
                self.references[child].push(reference);
            }
        }
    }

    pub fn piece(&self, Mark(id, number): Mark) -> Option<usize> {
        Some(self.ranges.get(&id)?.start + number)
    }

    pub fn mark(&self, piece: usize) -> Mark {
        let owner = self.owners[piece];
        Mark(self.crates[owner].id, piece - self.pieces_of(owner).start)
    }

    /// The first is the crate's root.
    pub fn pieces_of(&self, krate: usize) -> Range<usize> {
        self.ranges.get(&self.crates[krate].id).cloned().unwrap_or_default()
    }

    /// The innermost one.
    pub fn piece_at(&self, origin: Origin) -> Option<usize> {
        let range = self.ranges.get(&origin.source)?;
        let before =
            self.pieces[range.clone()].partition_point(|it| it.place.start <= origin.offset);
        let mut around = self.ancestors(range.start + before.checked_sub(1)?);
        around.find(|&piece| self.pieces[piece].place.contains(&origin.offset))
    }

    /// The piece, then those around it.
    pub fn ancestors(&self, piece: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(piece), |&inner| self.pieces[inner].parent)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let later = parent + 1..self.pieces_of(self.owners[parent]).end;
        let end = self.pieces[parent].place.end;
        let inside = later.take_while(move |&piece| self.pieces[piece].place.start < end);
        inside.filter(move |&piece| self.pieces[piece].parent == Some(parent))
    }

    pub fn targets(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.references[piece].iter().map(|reference| reference.target)
    }

    pub fn crate_of(&self, piece: usize) -> &Crate {
        &self.crates[self.owners[piece]]
    }

    pub fn crate_at(&self, origin: Origin) -> Option<usize> {
        Some(self.owners[self.ranges.get(&origin.source)?.start])
    }

    pub fn unit_at(&self, origin: Origin) -> Option<&Unit> {
        self.units.get(&self.crate_at(origin)?)
    }

    /// A message that names the file and the line.
    pub fn message_at(&self, origin: Option<Origin>, message: &str) -> String {
        let placed = origin.and_then(|it| Some(self.unit_at(it)?.message_at(it.offset, message)));
        placed.unwrap_or_else(|| message.to_owned())
    }
}

/// A crate that nothing names is not linked, so not even its allocator or its `impl` blocks count.
fn linked(crates: &[Crate], units: &Units) -> BTreeSet<usize> {
    let mut linked = BTreeSet::new();
    let mut pending = vec![BINARY];
    while let Some(index) = pending.pop() {
        let Some(unit) = units.get(&index).filter(|_| linked.insert(index)) else { continue };
        let is_named = |name: &String| unit.pieces.iter().any(|piece| piece.words.contains(name));
        let named = crates[index].dependencies.iter().filter(|(name, _)| is_named(name));
        pending.extend(named.map(|(_, &dependency)| dependency));
    }
    linked
}
