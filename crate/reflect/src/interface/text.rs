//! Interfaces as `spvld inspect` prints them.

use super::model::*;
use spvld_spv::printable;
use std::fmt::{Display, Formatter, Result};

type Row = Vec<String>;

/// A cell wider than this does not widen its column.
const WIDEST_COLUMN: usize = 48;

impl Display for Interface {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for entry in &self.entry_points {
            write!(f, "{entry}")?;
        }
        if self.entry_points.is_empty() {
            writeln!(f, "No entry points")?;
            table(f, "specialization constants", self.specialization_constants.iter().map(constant))?;
        }
        if !self.unused_descriptors.is_empty() {
            writeln!(f, "Reached by no entry point")?;
            table(f, "descriptors", self.unused_descriptors.iter().map(descriptor))?;
        }
        if !self.blocks.is_empty() {
            writeln!(f, "Blocks")?;
        }
        for block in &self.blocks {
            let title = format!("{}: {} bytes, {} of them padding", block.name, block.size, block.padding);
            table(f, &title, block.members.iter().flat_map(block_member))?;
        }
        if !self.findings.is_empty() {
            writeln!(f, "Findings")?;
        }
        let mut findings = self.findings.iter();
        findings.try_for_each(|it| writeln!(f, "  {}[{}]: {}", it.severity, it.code, printable(&it.message)))
    }
}

impl Display for EntryPoint {
    fn fmt(&self, f: &mut Formatter) -> Result {
        writeln!(f, "Entry point {}", printable(&self.title()))?;
        if self.truncated {
            writeln!(f, "  not listed in full: the module's interfaces are past spvld's limit")?;
        }
        if !self.modes.is_empty() {
            writeln!(f, "  modes: {}", printable(&self.modes.join(", ")))?;
        }
        if let Some([x, y, z]) = self.workgroup_size {
            writeln!(f, "  workgroup size: {x} x {y} x {z}")?;
        }
        table(
            f,
            "arguments",
            self.arguments.iter().map(|it| vec![it.ty.clone(), it.name.clone(), it.attributes.join(" ")]),
        )?;
        table(f, "inputs", self.inputs.iter().map(varying))?;
        table(f, "outputs", self.outputs.iter().map(varying))?;
        table(f, "descriptors", self.descriptors.iter().map(descriptor))?;
        table(f, "push constants", self.push_constants.iter().map(variable))?;
        table(f, "payloads", self.payloads.iter().map(variable))?;
        table(f, "specialization constants", self.specialization_constants.iter().map(constant))?;
        table(f, "other variables", self.globals.iter().map(variable))
    }
}

fn varying(varying: &Varying) -> Row {
    let mut place = match (varying.location, varying.builtin) {
        (Some(first), _) if varying.locations > 1 => {
            format!("locations {first}-{}", first.saturating_add(varying.locations - 1))
        }
        (Some(location), _) => format!("location {location}"),
        (None, Some(builtin)) => format!("built-in {builtin}"),
        (None, None) => "no location".into(),
    };
    place.extend(varying.component.filter(|&component| component > 0).map(|it| format!(", component {it}")));
    place.extend(varying.index.map(|index| format!(", index {index}")));
    let mut notes: Row = varying.qualifiers.iter().map(|&qualifier| qualifier.into()).collect();
    notes.extend(varying.per_vertex.map(|length| format!("arrayed [{length}]")));
    notes.extend(varying.block.as_ref().map(|block| format!("in {block}")));
    vec![place, varying.ty.clone(), varying.name.clone(), remarks(notes, varying.used)]
}

fn descriptor(descriptor: &Descriptor) -> Row {
    let number = |number: Option<u32>| number.map_or("?".into(), |number| number.to_string());
    let count = match descriptor.count {
        0 => " x runtime count".into(),
        1 => String::new(),
        count => format!(" x {count}"),
    };
    vec![
        format!("set {}, binding {}", number(descriptor.set), number(descriptor.binding)),
        format!("{}{count}", descriptor.kind),
        descriptor.ty.clone(),
        descriptor.name.clone(),
        remarks(descriptor.qualifiers.clone(), descriptor.used),
    ]
}

fn variable(variable: &Variable) -> Row {
    let location = variable.location.iter().map(|location| format!("location {location}")).collect();
    vec![variable.storage_class.into(), variable.ty.clone(), variable.name.clone(), remarks(location, variable.used)]
}

fn constant(constant: &SpecializationConstant) -> Row {
    vec![
        format!("SpecId {}", constant.spec_id),
        constant.ty.clone(),
        format!("{} = {}", constant.name, constant.default),
    ]
}

fn block_member(member: &BlockMember) -> impl Iterator<Item = Row> {
    let place = |offset: u32, size: u32| vec![format!("offset {offset}"), format!("{size} bytes")];
    let mut notes: Row = member.array_stride.iter().map(|stride| format!("array stride {stride}")).collect();
    notes.extend(member.matrix_stride.map(|stride| format!("matrix stride {stride}")));
    notes.extend(member.row_major.then(|| "row-major".into()));
    let row =
        [place(member.offset, member.size), vec![member.ty.clone(), member.name.clone(), notes.join(", ")]].concat();
    let gap = || [place(member.offset + member.size, member.padding), vec!["(padding)".into()]].concat();
    std::iter::once(row).chain((member.padding > 0).then(gap))
}

fn remarks(mut notes: Row, used: bool) -> String {
    notes.extend((!used).then(|| "unused".into()));
    notes.join(", ")
}

/// Prints nothing without rows.
fn table(f: &mut Formatter, title: &str, rows: impl Iterator<Item = Row>) -> Result {
    let rows: Vec<Row> = rows.map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let Some(columns) = rows.iter().map(Vec::len).max() else { return Ok(()) };
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| Some(row.get(column)?.chars().count()));
        widths.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns).map(width).collect();
    writeln!(f, "  {}", printable(title))?;
    rows.iter().try_for_each(|row| {
        let line: String = row.iter().zip(&widths).map(|(cell, &width)| format!("  {cell:width$}")).collect();
        writeln!(f, "  {}", line.trim_end())
    })
}
