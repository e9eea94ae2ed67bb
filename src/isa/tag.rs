//! The exception tags that the kernel gives.

use super::Kinds;

macro_rules! tags {
    ($($variant:ident $name:literal,)*) => {
        /// A tag of the kernel's own: of a fault, or of a thrown value that is no exception.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Tag {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Tag {
            /// Every tag, in order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The text that `catch` matches.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

tags! {
    Exception "Exception",
    ZeroDivision "Zero_division",
    OutOfBounds "Out_of_bounds",
    OutOfRange "Out_of_range",
    InvalidFieldAccess "Invalid_field_access",
    InvalidAccess "Invalid_access",
    InvalidRegisterIndex "Invalid_register_index",
    InvalidDereference "Invalid_dereference",
    NotAPointer "Not_a_pointer",
    ExpiredPointer "Expired_pointer",
    EmptyException "Empty_exception",
    CannotBeJoined "Process_cannot_be_joined",
    NotCopyable "Not_copyable",
    Link "LinkException",
    Integer "Integer",
    Float "Float",
    Boolean "Boolean",
    String "String",
    Text "Text",
    Atom "Atom",
    Bits "Bits",
    Vector "Vector",
    Struct "Struct",
    Pointer "Pointer",
    Function "Function",
    Closure "Closure",
    Process "Process",
    IoRequest "IO_request",
}

impl Tag {
    /// The tag under which `throw` wraps a value of each kind.
    pub const OF_VALUES: &[(Kinds, Self)] = &[
        (Kinds::INTEGER, Self::Integer),
        (Kinds::FLOAT, Self::Float),
        (Kinds::BOOLEAN, Self::Boolean),
        (Kinds::STRING, Self::String),
        (Kinds::TEXT, Self::Text),
        (Kinds::ATOM, Self::Atom),
        (Kinds::BITS, Self::Bits),
        (Kinds::VECTOR, Self::Vector),
        (Kinds::STRUCT, Self::Struct),
        (Kinds::POINTER, Self::Pointer),
        (Kinds::FUNCTION, Self::Function),
        (Kinds::CLOSURE, Self::Closure),
        (Kinds::PID, Self::Process),
        (Kinds::REQUEST, Self::IoRequest),
    ];

    /// The tag that `catch` knows by this text.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tag| tag.name() == name)
    }
}
