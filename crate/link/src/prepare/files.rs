//! The `FILE` of an option.

use super::Rewrite;
use crate::graph::{Graph, Input};
use hashbrown::HashMap;
use spvld_spv::wording::listed;

/// The inputs, by each name that an option may call them.
pub struct Files<'a> {
    names: Vec<&'a str>,
    whole: HashMap<&'a str, Vec<usize>>,
    endings: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Files<'a> {
    pub fn new(objects: &[Rewrite<'a>]) -> Self {
        let names: Vec<_> = objects.iter().map(|object| object.unit.object.name.as_str()).collect();
        let (mut whole, mut endings) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, &name) in names.iter().enumerate() {
            whole.entry(name).or_default().push(index);
            for start in name.match_indices(['/', '\\', ':']).map(|(at, _)| at + 1).chain([0]) {
                endings.entry(&name[start..]).or_default().push(index);
            }
        }
        Self { names, whole, endings }
    }

    /// By its whole name, else by `#N`, else by the end of its path.
    pub fn find(&self, given: &str) -> Result<usize, String> {
        let file = given.trim_start_matches("./");
        let number = file.strip_prefix('#').and_then(|number| number.parse().ok());
        let numbered = number.filter(|number| (1..=self.names.len()).contains(number)).map(|number| vec![number - 1]);
        match self.whole.get(given).or(numbered.as_ref()).or(self.endings.get(file)).map(Vec::as_slice) {
            Some(&[only]) => Ok(only),
            Some(all) => Err(format!("{} inputs are called that; say #{} for the first", all.len(), all[0] + 1)),
            None => {
                Err(format!("no input is called that; there are {}", listed(self.names.iter().map(|&it| it.into()))))
            }
        }
    }
}

/// What an option can call `input`.
pub fn spell(graph: &Graph, input: Input) -> String {
    let name = input.name();
    let is_ambiguous = graph.inputs().filter(|other| other.name() == name).count() > 1 || name.ends_with(':');
    if is_ambiguous { format!("#{}", input.index + 1) } else { name.into() }
}
