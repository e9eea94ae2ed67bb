//! What other languages call the things that Viua has, so that a newcomer's search finds them.

use crate::isa::Op;

/// Each word, with the instructions that answer it, best first.
const KEYWORDS: &[(&str, &[Op])] = &[
    ("array list", &[Op::Vector, Op::Vpush, Op::Vat, Op::Vlen, Op::Vpop, Op::Vinsert]),
    ("append", &[Op::Vpush, Op::Textconcat]),
    ("length size len strlen", &[Op::Vlen, Op::Textlength]),
    ("index subscript", &[Op::Vat, Op::Textat, Op::Bitat]),
    ("map dictionary dict record hash", &[Op::Struct, Op::Structinsert, Op::Structat]),
    ("substring substr slice", &[Op::Textsub]),
    ("concatenate strcat", &[Op::Textconcat]),
    ("char character", &[Op::Textat]),
    ("format tostring stringify", &[Op::Text]),
    ("symbol enum", &[Op::Atom]),
    ("parse atoi atof", &[Op::Stoi, Op::Stof]),
    ("cast convert", &[Op::Itof, Op::Ftoi, Op::Stoi, Op::Stof, Op::Text]),
    ("compare comparison equal equality", &[Op::Eq, Op::Texteq, Op::Streq, Op::Atomeq, Op::Lt]),
    ("increment", &[Op::Iinc]),
    ("decrement", &[Op::Idec]),
    ("multiply", &[Op::Mul]),
    ("divide division modulo remainder", &[Op::Div]),
    ("loop while for iterate", &[Op::Jump, Op::If]),
    ("goto label break continue", &[Op::Jump]),
    ("branch else conditional switch", &[Op::If]),
    ("exit quit", &[Op::Halt]),
    ("argument parameter", &[Op::Frame]),
    ("invoke", &[Op::Call]),
    ("lambda callback", &[Op::Closure, Op::Function]),
    ("finally cleanup destructor", &[Op::Defer]),
    ("raise panic", &[Op::Throw]),
    ("except rescue", &[Op::Catch]),
    ("assign", &[Op::Copy, Op::Move]),
    ("clone", &[Op::Copy]),
    ("free drop", &[Op::Delete]),
    ("null nil", &[Op::Isnull]),
    ("reference address borrow", &[Op::Ptr]),
    ("spawn thread fork actor async concurrency", &[Op::Process]),
    ("await", &[Op::Join, Op::IoWait]),
    ("channel mailbox message", &[Op::Send, Op::Receive]),
    ("pid", &[Op::SelfPid]),
    ("supervisor restart", &[Op::Watchdog]),
    ("println printf puts stdout", &[Op::Print, Op::Echo]),
    ("input stdin", &[Op::IoRead]),
    ("include require", &[Op::Import]),
];

/// Each keyword with its instructions, best first.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static [Op])> {
    KEYWORDS.iter().flat_map(|&(words, ops)| words.split(' ').map(move |word| (word, ops)))
}
