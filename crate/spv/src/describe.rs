//! IDs and types in the user's words, for diagnostics and views.

use crate::spirv::{Dim, Op};
use crate::view::{
    ArrayType, FloatType, FunctionType, ImageType, IntType, MatrixType, PointerType, StructType, Text, VectorType,
};
use crate::wording::shortened;
use crate::{Id, Inst, Object};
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
        match self.typed_names.get(id).map(shortened).or_else(|| self.module.short_name(id, None)) {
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
            Op::TypeVector => format!("{}vec{}", self.prefix(VectorType(ty).component()), VectorType(ty).count()),
            Op::TypeMatrix => {
                let (column, columns) = (MatrixType(ty).column(), MatrixType(ty).count());
                let column = VectorType(self.module.def(column).unwrap_or(Inst::NONE));
                let size = if column.count() == columns {
                    columns.to_string()
                } else {
                    format!("{columns}x{}", column.count())
                };
                format!("{}mat{size}", self.prefix(column.component()))
            }
            Op::TypeArray | Op::TypeRuntimeArray => self.spell_array(ArrayType(ty), budget),
            Op::TypeStruct => {
                match self.module.short_name(id, None).or_else(|| self.typed_names.get(id).map(shortened)) {
                    Some(name) => name.into_owned(),
                    None => format!("struct {{ {} }}", self.spell_list(StructType(ty).members(), budget)),
                }
            }
            Op::TypeOpaque => format!("opaque {}", shortened(Text(ty).text())),
            Op::TypePointer | Op::TypeUntypedPointerKHR => match PointerType(ty).pointee() {
                Some(pointee) => format!("ptr<{}, {}>", PointerType(ty).storage(), self.spell(pointee, budget)),
                None => format!("ptr<{}>", PointerType(ty).storage()),
            },
            Op::TypeFunction => {
                let result = self.spell(FunctionType(ty).returns(), budget);
                format!("fn({}) -> {result}", self.spell_list(FunctionType(ty).parameters(), budget))
            }
            Op::TypeImage => {
                self.spell_image(ImageType(ty), if ImageType(ty).sampled() == 2 { "image" } else { "texture" })
            }
            Op::TypeSampledImage => match self.module.image_type(id) {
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
    fn spell_array(&self, array: ArrayType, budget: &mut u32) -> String {
        let length = match array.length() {
            None => String::new(),
            Some(id) if self.module.op_of(id) == Op::Constant => self.module.constant_bits(id).unwrap_or(0).to_string(),
            Some(id) => self.label(id),
        };
        let mut element = self.spell(array.element(), budget);
        let mut at = element.len();
        while let Some(open) = element[..at].strip_suffix(']').and_then(|rest| rest.rfind('[')) {
            at = open;
        }
        element.insert_str(at, &format!("[{length}]"));
        element
    }

    fn spell_image(&self, image: ImageType, noun: &str) -> String {
        let prefix = self.prefix(image.texel());
        let multisampled = if image.multisampled() == 1 { "MS" } else { "" };
        let arrayed = if image.arrayed() == 1 { "Array" } else { "" };
        let shadow = if image.depth() == 1 { "Shadow" } else { "" };
        match image.dim() {
            dim if dim == Dim::DimSubpassData => format!("{prefix}subpassInput{multisampled}"),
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
    if let Some(encoding) = ty.view().and_then(FloatType::encoding) {
        return fixed(encoding.name(), encoding.name());
    }
    match (ty.op(), IntType(ty).width(), IntType(ty).signedness()) {
        (Op::TypeBool, ..) => fixed("bool", "b"),
        (Op::TypeInt, 32, 0) => fixed("uint", "u"),
        (Op::TypeInt, 32, _) => fixed("int", "i"),
        (Op::TypeInt, width, 0) => (format!("uint{width}_t"), format!("u{width}")),
        (Op::TypeInt, width, _) => (format!("int{width}_t"), format!("i{width}")),
        (Op::TypeFloat, 32, _) => fixed("float", ""),
        (Op::TypeFloat, 64, _) => fixed("double", "d"),
        (Op::TypeFloat, width, _) => (format!("float{width}_t"), format!("f{width}")),
        _ => fixed("?", ""),
    }
}
