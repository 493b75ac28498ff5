//! `--import`: turns a function with a placeholder body into an import.

use super::Rewrite;
use super::files::Files;
use crate::load::glsl::{self, Mangled};
use crate::options::split_last_colon;
use crate::report::Report;
use crate::{Options, codes};
use hashbrown::{HashMap, HashSet};
use spvld_spv::spirv::{Capability, Decoration, LinkageType, Op};
use spvld_spv::wording::listed;
use spvld_spv::{Diagnostic, FunctionSpan, Id, Position, Section, string_words};
use std::borrow::Cow;

/// A function with a body that an option's name fits.
#[derive(Clone)]
struct Named<'a> {
    object: usize,
    function: FunctionSpan,
    /// In full: glslang appends the parameter types, as in `square(u1;`.
    name: Cow<'a, str>,
    /// The name that it is exported under.
    symbol: Option<&'a [u8]>,
    signature: Signature,
}

/// What tells overloads apart.
#[derive(Clone)]
struct Signature {
    mangled: Option<Vec<u8>>,
    shape: u64,
}

/// The signatures of the exports that placeholders may stand for.
#[derive(Default)]
struct Offered {
    mangled: HashSet<Vec<u8>>,
    /// Of those with no mangled name.
    shapes: HashSet<u64>,
}

impl Offered {
    fn has(&self, signature: &Signature) -> bool {
        signature.mangled.as_ref().is_some_and(|it| self.mangled.contains(it)) || self.shapes.contains(&signature.shape)
    }
}

fn bare(name: &str) -> &str {
    name.split_once('(').map_or(name, |(bare, _)| bare)
}

/// Returns the functions that are imports now, by object, each with its symbol.
pub fn cut(objects: &mut [Rewrite], options: &Options, report: &mut Report) -> HashMap<(usize, Id), String> {
    let mut cut = HashMap::new();
    if options.imports.is_empty() {
        return cut;
    }
    let in_file = |given: &'_ String| split_last_colon(given).map(|(_, name)| bare(name).to_owned());
    let wanted = options.imports.iter().flat_map(|given| in_file(given).into_iter().chain([bare(given).to_owned()]));
    let (named, files) = (find_named(objects, wanted.collect()), Files::new(objects));
    let symbols =
        objects.iter().flat_map(|it| it.unit.symbols.iter().map(|symbol| (it.unit.symbol_name(symbol), symbol)));
    let (defined, imported): (Vec<_>, Vec<_>) = symbols.partition(|(_, symbol)| symbol.linkage.defines());
    let [defined, imported] = [defined, imported].map(|all| all.into_iter().map(|it| it.0).collect::<HashSet<_>>());
    let mut seen = HashSet::new();
    for given in options.imports.iter().filter(|given| seen.insert(*given)) {
        let is_whole = named.contains_key(bare(given)) || imported.contains(given.as_bytes());
        let (file, name) =
            split_last_colon(given).filter(|_| !is_whole).map_or((None, &given[..]), |it| (Some(it.0), it.1));
        let all = named.get(bare(name)).map_or(&[][..], Vec::as_slice);
        let file = file.map(|file| files.find(file)).transpose();
        let chosen = file.map_err(Refusal::plain).and_then(|file| choose(objects, all, file, name));
        match chosen {
            Ok(chosen) => {
                let symbol = if defined.contains(name.as_bytes()) { name } else { bare(name) };
                for &Named { object, function, .. } in chosen {
                    if cut.insert((object, function.id), symbol.to_owned()).is_none() {
                        make_import(&mut objects[object], function, symbol);
                    }
                }
            }
            Err(Refusal { is_absent: true, .. }) if imported.contains(name.as_bytes()) => {}
            Err(Refusal { why, note, .. }) => {
                let error = Diagnostic::error(codes::UNMATCHED_OPTION, format!("--import {given}: {why}"));
                report.push(Diagnostic { notes: note.into_iter().collect(), ..error });
            }
        }
    }
    cut
}

/// By bare name, in input order.
fn find_named<'a>(objects: &[Rewrite<'a>], wanted: HashSet<String>) -> HashMap<String, Vec<Named<'a>>> {
    let mut named: HashMap<_, Vec<_>> = HashMap::new();
    for &Rewrite { unit, module, index: object, .. } in objects {
        for &function in module.functions().iter().filter(|&&function| module.has_body(function)) {
            let symbol = module.linkage(function.id).map(|(symbol, _)| symbol);
            let own = unit.object.name_of(function.id).filter(|own| wanted.contains(bare(own)));
            let exported = || symbol.map(String::from_utf8_lossy).filter(|it| wanted.contains(bare(it)));
            let Some(name) = own.or_else(exported) else { continue };
            let mangled = Mangled::of(unit, function.id).map(Mangled::key);
            let signature = Signature { mangled, shape: glsl::shape(module, function.id) };
            named.entry_ref(bare(&name)).or_default().push(Named { object, function, name, symbol, signature });
        }
    }
    named
}

struct Refusal {
    why: String,
    note: Option<String>,
    /// There is no placeholder, which is as it should be if the import is there already.
    is_absent: bool,
}

impl Refusal {
    fn plain(why: String) -> Self {
        Self { why, note: None, is_absent: false }
    }
}

/// The placeholders among `all`, which share a bare name. Only with a `file` may they be exported.
fn choose<'n, 'a>(
    objects: &[Rewrite],
    all: &'n [Named<'a>],
    file: Option<usize>,
    name: &str,
) -> Result<Vec<&'n Named<'a>>, Refusal> {
    let is_eligible = |it: &Named| file.map_or(it.symbol.is_none(), |file| it.object == file);
    let key = Mangled::new(name.as_bytes()).map(Mangled::key);
    let is_meant = |it: &Named| name == bare(name) || it.name == name || key.is_some() && it.signature.mangled == key;
    let candidates: Vec<_> = all.iter().filter(|it| is_eligible(it) && is_meant(it)).collect();
    let exports: Vec<_> = all.iter().filter(|it| it.symbol.is_some() && !is_eligible(it)).collect();
    let file_of = |it: &Named| objects[it.object].unit.object.name.clone();
    if candidates.is_empty() {
        let note = match exports.len() {
            2.. if file.is_none() => format!(
                "{} export it; name the one that only has a placeholder, with --import FILE:{name}",
                listed(exports.into_iter().map(file_of))
            ),
            _ => "it must be a function that OpName names; stripping and inlining remove it".into(),
        };
        let why =
            format!("{} has a placeholder called `{name}`", if file.is_some() { "nothing there" } else { "no object" });
        return Err(Refusal { why, note: Some(note), is_absent: true });
    }
    if name != bare(name) {
        return Ok(candidates);
    }
    let mut offered = Offered::default();
    for export in exports {
        match &export.signature.mangled {
            Some(mangled) => offered.mangled.insert(mangled.clone()),
            None => offered.shapes.insert(export.signature.shape),
        };
    }
    let has_exact = candidates.iter().any(|it| offered.has(&it.signature));
    let mut chosen = Vec::new();
    for overloads in candidates.chunk_by(|a, b| a.object == b.object) {
        let fitting: Vec<_> = overloads.iter().copied().filter(|it| offered.has(&it.signature)).collect();
        let shapes: HashSet<_> = fitting.iter().map(|it| it.signature.shape).collect();
        match overloads {
            [only] if !has_exact || only.signature.mangled.is_none() => chosen.push(*only),
            _ if !fitting.is_empty() && (offered.shapes.is_empty() || shapes.len() == fitting.len()) => {
                chosen.extend(fitting)
            }
            _ => {
                let names = listed(overloads.iter().map(|it| format!("`{}`", it.name)));
                let why = format!("no export tells which of {}'s functions are placeholders", file_of(overloads[0]));
                let note = format!("give each placeholder's name in full; it has {names}");
                return Err(Refusal { why, note: Some(note), is_absent: false });
            }
        }
    }
    Ok(chosen)
}

fn make_import(Rewrite { module, editor, .. }: &mut Rewrite, function: FunctionSpan, name: &str) {
    let mut attributes = vec![function.id, Decoration::LinkageAttributes as u32];
    attributes.extend(string_words(name.as_bytes()).chain([LinkageType::Import as u32]));
    let cause = function.start.index();
    if let Some(export) = module.decoration(function.id, Decoration::LinkageAttributes) {
        editor.remove(export.inst);
    }
    editor.add(Position::EndOf(Section::Capabilities), cause, Op::Capability, &[Capability::Linkage as u32]);
    editor.add(Position::EndOf(Section::Annotations), cause, Op::Decorate, &attributes);
    for inst in module.insts_in(function.range()) {
        if !matches!(inst.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd) {
            editor.remove(inst);
        }
    }
}
