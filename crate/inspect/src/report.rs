//! What `spvld inspect` prints, as JSON and as text.

use crate::inspection::Link;
use crate::layout::sections_of;
use crate::{Excerpt, InputId};
use crate::{
    IdFilter, IdMember, IdRow, InputLayout, Inspection, OutputSummary, Problem, SectionLayout, Share, Step, SymbolRow,
};
use serde::Serialize;
use spvld_link::{LinkError, Linker, Options};
use spvld_reflect::Interface;
use spvld_spv::{Object, printable, wording::listed};
use std::fmt::{self, Display, Formatter};

/// Of each list, in the text. The JSON has them whole.
const ROWS_PRINTED: usize = 40;

/// The layout, IDs, symbols and interface of one module as it is, or of a link.
#[derive(Serialize)]
pub struct Report {
    /// `None` after a failed link.
    pub module: Option<OutputSummary>,
    pub sections: Vec<SectionLayout>,
    /// Every `object` in the report is an index of this list.
    pub inputs: Vec<InputLayout>,
    /// The IDs outside functions, and the functions.
    pub ids: Vec<IdRow>,
    pub kept_apart: Vec<IdRow>,
    pub dropped: Vec<IdRow>,
    pub symbols: Vec<SymbolRow>,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Problem>,
    #[serde(flatten)]
    pub interface: Interface,
}

impl Report {
    /// One module as it is, however damaged.
    pub fn of_module(object: Object) -> Self {
        let diagnostics = object.diagnostics(0);
        let alone = Inspection::new(Linker::from_iter([object]), Options::default(), Err(LinkError { diagnostics }));
        let subject = &alone.inputs[0];
        Self {
            module: Some(OutputSummary::of(&subject.object)),
            sections: sections_of(subject.module()),
            ids: subject.declarations().map(|(id, _)| subject.id_row(None, id)).collect(),
            interface: spvld_reflect::interface(&subject.object),
            ..Self::of_link(&alone)
        }
    }

    /// After a failed link, that is the inputs, the symbols and the diagnostics.
    pub fn of_link(inspection: &Inspection) -> Self {
        let (layout, link) = (inspection.layout(), inspection.link.as_ref());
        let dropped = link.iter().flat_map(|link| {
            link.listed(IdFilter::Dropped).into_iter().map(|id| link.id_row(id, IdFilter::Dropped, usize::MAX))
        });
        let declared = link.iter().flat_map(|link| {
            link.output.declarations().map(|(id, _)| link.id_row((None, id), IdFilter::All, usize::MAX))
        });
        let output = inspection.object(None);
        Self {
            module: output.map(|output| OutputSummary::of(output)),
            sections: layout.sections.clone(),
            inputs: layout.inputs.clone(),
            ids: declared.collect(),
            kept_apart: link.map(Link::kept_apart).unwrap_or_default(),
            dropped: dropped.collect(),
            symbols: inspection.all_symbols().iter().map(|symbol| inspection.symbol_row(symbol, usize::MAX)).collect(),
            steps: inspection.steps(),
            diagnostics: inspection.problems(inspection.diagnostics()),
            interface: output.map(|output| spvld_reflect::interface(output)).unwrap_or_default(),
        }
    }

    fn file(&self, object: usize) -> &str {
        &self.inputs[object].name
    }

    fn members(&self, members: &[IdMember]) -> String {
        listed(members.iter().map(|member| format!("{} {}", self.file(member.object), member.label)))
    }

    fn files(&self, sites: &Excerpt<InputId>) -> String {
        listed(sites.rows.iter().map(|site| self.file(site.object).to_owned()))
    }

    fn write_link(&self, f: &mut Formatter) -> fmt::Result {
        table(f, ["Input", ">bytes", ">kept", ">merged", ">dropped"], self.inputs.iter(), |input| {
            let Share { kept, merged, dropped, .. } = Share::sum(input.sections.iter());
            [input.name.clone(), input.bytes.to_string(), kept.to_string(), merged.to_string(), dropped.to_string()]
        })?;
        table(f, ["Merged ID", ">saved", "from"], self.ids.iter().filter(|row| row.copies > 1), |row| {
            [row.label.clone(), row.saved.to_string(), self.members(&row.members)]
        })?;
        table(f, ["Kept apart", "because"], self.kept_apart.iter(), |row| {
            [row.label.clone(), row.reason.clone().unwrap_or_default()]
        })?;
        table(f, ["Dropped", ">saved", "from"], self.dropped.iter(), |row| {
            [row.label.clone(), row.saved.to_string(), self.members(&row.members)]
        })
    }
}

/// Nothing for an empty list. A heading that starts with `>` aligns its column to the right.
fn table<T, const N: usize>(
    f: &mut Formatter,
    headings: [&str; N],
    mut items: impl Iterator<Item = T>,
    cells: impl Fn(T) -> [String; N],
) -> fmt::Result {
    const MAX_WIDTH: usize = 48;
    let mut rows = vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())];
    rows.extend(items.by_ref().take(ROWS_PRINTED).map(|item| cells(item).map(|cell| printable(&cell))));
    if rows.len() == 1 {
        return Ok(());
    }
    writeln!(f)?;
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(MAX_WIDTH)
    });
    for row in &rows {
        let padded = row.iter().zip(headings).zip(widths).map(|((cell, heading), width)| {
            if heading.starts_with('>') { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        });
        writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    match items.count() {
        0 => Ok(()),
        more => writeln!(f, "and {more} more, which --json lists"),
    }
}

impl Display for Report {
    /// Leaves the diagnostics to the caller, who has the source to quote.
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.module {
            Some(OutputSummary { version, bytes, instructions, bound }) => {
                writeln!(f, "SPIR-V {version}, {bytes} bytes, {instructions} instructions, ID bound {bound}")?;
            }
            None => writeln!(f, "The link failed")?,
        }
        table(
            f,
            ["Section", ">word", ">instructions", ">bytes"],
            self.sections.iter().filter(|section| section.bytes > 0),
            |section| {
                [
                    section.title.into(),
                    section.offset.to_string(),
                    section.instructions.to_string(),
                    section.bytes.to_string(),
                ]
            },
        )?;
        if self.steps.is_empty() {
            table(f, [">ID", "name", "definition"], self.ids.iter(), |row| {
                [row.target.id.unwrap_or(0).to_string(), row.label.clone(), row.what.clone()]
            })?;
        } else {
            self.write_link(f)?;
        }
        table(f, ["Symbol", "state", "defined in", "imported by"], self.symbols.iter(), |row| {
            [
                row.demangled.clone().unwrap_or_else(|| row.name.clone()),
                row.state.into(),
                self.files(&row.definers),
                self.files(&row.importers),
            ]
        })?;
        write!(f, "\n{}", self.interface)
    }
}
