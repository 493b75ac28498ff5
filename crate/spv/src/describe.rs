//! IDs and types in the user's words, for diagnostics and views.

use crate::grammar::EnumId;
use crate::{Id, Inst, Object, spirv::Op};
use std::borrow::Cow;

/// How many types one spelling mentions before it trails off. This also bounds the recursion.
const TYPES_SPELLED: u32 = 24;

impl Object {
    /// What `OpName` calls `id`, else the name typed for it.
    pub fn name_of(&self, id: Id) -> Option<Cow<'_, str>> {
        self.module.name(id).or_else(|| self.typed_names.get(id).map(Cow::from))
    }

    /// `id` as it must be written into the user's text, where an `OpName` does not count.
    pub fn typed_label(&self, id: Id) -> String {
        self.typed_names.get(id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    /// `%name` as typed, else by `OpName`, else `%number`.
    pub fn label(&self, id: Id) -> String {
        match self.typed_names.get(id).map(Cow::from).or_else(|| self.module.name(id)) {
            Some(name) => format!("%{name}"),
            None => format!("%{id}"),
        }
    }

    /// The type `id` much as GLSL writes it: `uint`, `vec4`, `Light[3]`, `ptr<Uniform, mat4>`, `fn(float) -> void`.
    pub fn type_name(&self, id: Id) -> String {
        self.spell(id, &mut { TYPES_SPELLED })
    }

    fn spell(&self, id: Id, budget: &mut u32) -> String {
        let Some(ty) = self.module.def(id).filter(|ty| ty.is_type()) else { return self.label(id) };
        if *budget == 0 {
            return "…".into();
        }
        *budget -= 1;
        match ty.op() {
            Op::TypeVoid => "void".into(),
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => scalar(ty).0,
            Op::TypeVector => format!("{}vec{}", self.prefix(ty.word(2)), ty.word(3)),
            Op::TypeMatrix => {
                let (component, rows) =
                    self.module.def(ty.word(2)).map_or((0, 0), |column| (column.word(2), column.word(3)));
                let size = if rows == ty.word(3) { rows.to_string() } else { format!("{}x{rows}", ty.word(3)) };
                format!("{}mat{size}", self.prefix(component))
            }
            Op::TypeArray | Op::TypeRuntimeArray => self.spell_array(ty, budget),
            Op::TypeStruct => match self.name_of(id) {
                Some(name) => name.into_owned(),
                None => format!("struct {{ {} }}", self.spell_list(ty.tail(2), budget)),
            },
            Op::TypeOpaque => format!("opaque {}", ty.string(2)),
            Op::TypePointer => {
                format!("ptr<{}, {}>", EnumId::STORAGE_CLASS.name_of(ty.word(2)), self.spell(ty.word(3), budget))
            }
            Op::TypeUntypedPointerKHR => format!("ptr<{}>", EnumId::STORAGE_CLASS.name_of(ty.word(2))),
            Op::TypeFunction => {
                let result = self.spell(ty.word(2), budget);
                format!("fn({}) -> {result}", self.spell_list(ty.tail(3), budget))
            }
            Op::TypeImage => self.spell_image(ty, if ty.word(7) == 2 { "image" } else { "texture" }),
            Op::TypeSampledImage => match self.module.def(ty.word(2)) {
                Some(image) => self.spell_image(image, "sampler"),
                None => "sampled image".into(),
            },
            Op::TypeSampler => "sampler".into(),
            _ => ty.name().trim_start_matches("OpType").into(),
        }
    }

    fn spell_list(&self, types: &[Id], budget: &mut u32) -> String {
        let mut names = Vec::new();
        for &ty in types {
            let is_last = *budget == 0;
            names.push(self.spell(ty, budget));
            if is_last || names.len() > TYPES_SPELLED as usize {
                break;
            }
        }
        names.join(", ")
    }

    /// The outermost length comes first, as in C.
    fn spell_array(&self, array: Inst, budget: &mut u32) -> String {
        let length = match self.module.def(array.word(3)) {
            _ if array.op() == Op::TypeRuntimeArray => String::new(),
            Some(length) if length.op() == Op::Constant => {
                self.module.constant_bits(array.word(3)).unwrap_or(0).to_string()
            }
            _ => self.label(array.word(3)),
        };
        let mut element = self.spell(array.word(2), budget);
        let mut at = element.len();
        while let Some(open) = element[..at].strip_suffix(']').and_then(|rest| rest.rfind('[')) {
            at = open;
        }
        element.insert_str(at, &format!("[{length}]"));
        element
    }

    fn spell_image(&self, image: Inst, noun: &str) -> String {
        let prefix = self.prefix(image.word(2));
        let multisampled = if image.word(6) == 1 { "MS" } else { "" };
        let (arrayed, shadow) =
            (if image.word(5) == 1 { "Array" } else { "" }, if image.word(4) == 1 { "Shadow" } else { "" });
        match EnumId::DIM.name_of(image.word(3)) {
            "SubpassData" => format!("{prefix}subpassInput{multisampled}"),
            dim => format!("{prefix}{noun}{dim}{multisampled}{arrayed}{shadow}"),
        }
    }

    fn prefix(&self, component: Id) -> String {
        self.module.def(component).map(|ty| scalar(ty).1).unwrap_or_default()
    }
}

/// A scalar type's name, and the prefix of its vectors.
fn scalar(ty: Inst) -> (String, String) {
    let fixed = |name: &str, prefix: &str| (name.into(), prefix.into());
    match (ty.op(), ty.word(2), ty.word(3)) {
        (Op::TypeBool, ..) => fixed("bool", "b"),
        (Op::TypeInt, 32, 0) => fixed("uint", "u"),
        (Op::TypeInt, 32, _) => fixed("int", "i"),
        (Op::TypeInt, width, 0) => (format!("uint{width}_t"), format!("u{width}")),
        (Op::TypeInt, width, _) => (format!("int{width}_t"), format!("i{width}")),
        (Op::TypeFloat, _, encoding) if ty.words.len() > 3 => {
            let name = EnumId::FP_ENCODING.name_of(encoding);
            fixed(name, name)
        }
        (Op::TypeFloat, 32, _) => fixed("float", ""),
        (Op::TypeFloat, 64, _) => fixed("double", "d"),
        (Op::TypeFloat, width, _) => (format!("float{width}_t"), format!("f{width}")),
        _ => fixed("?", ""),
    }
}
