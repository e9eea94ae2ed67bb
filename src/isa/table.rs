//! The instruction table. A row's position is its opcode.

use super::Kinds as K;
use super::{Control, Form, Omitted, Param, Role, Row, Support, Tag, Throws, Yields};

/// Defines [`Op`] and its rows from one list. A row's doc comment is its prose.
macro_rules! instructions {
    ($($(#[doc = $prose:literal])+ $op:ident $mnemonic:literal $params:expr $(=> $yields:expr)?
        $(, $method:ident($($argument:expr),*))*;)*) => {
        /// An instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op {
            $($(#[doc = $prose])+ $op,)*
        }

        impl Op {
            /// Every instruction, in opcode order, with the removed ones last.
            pub const ALL: &[Self] = &[$(Self::$op),*];
        }

        pub(super) static ROWS: [Row; Op::ALL.len()] = [$(
            Row::new($mnemonic, &$params, concat!($($prose),+))
                $(.yields($yields))? $(.$method($($argument),*))*,
        )*];
    };
}

impl Row {
    const fn new(mnemonic: &'static str, params: &'static [Param], prose: &'static str) -> Self {
        Self {
            mnemonic,
            params,
            yields: Yields::Nothing,
            control: Control::Next,
            throws: None,
            relays: None,
            concludes: None,
            uses_process: false,
            passes_emptiness: false,
            least_slots: 0,
            support: Support::Implemented,
            prose: prose.trim_ascii(),
        }
    }

    const fn yields(self, yields: Yields) -> Self {
        Self { yields, ..self }
    }

    const fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    const fn throws(self, tag: Tag, when: &'static str) -> Self {
        Self { throws: Some(Throws { tag, when }), ..self }
    }

    const fn relays(self, what: &'static str) -> Self {
        Self { relays: Some(what), ..self }
    }

    const fn concludes(self, what: &'static str) -> Self {
        Self { concludes: Some(what), ..self }
    }

    const fn uses_process(self) -> Self {
        Self { uses_process: true, ..self }
    }

    const fn passes_emptiness(self) -> Self {
        Self { passes_emptiness: true, ..self }
    }

    const fn least_slots(self, least_slots: u16) -> Self {
        Self { least_slots, ..self }
    }

    const fn reserved(self) -> Self {
        Self { support: Support::Reserved, ..self }
    }

    const fn removed(self) -> Self {
        Self { support: Support::Removed, ..self }
    }
}

const fn read(name: &'static str, accepts: K) -> Param {
    Param::new(name, Role::Read, accepts)
}

const fn mutate(name: &'static str, accepts: K) -> Param {
    Param::new(name, Role::Mutate, accepts)
}

const fn consume(name: &'static str, accepts: K) -> Param {
    Param::new(name, Role::Consume, accepts)
}

const fn probe(name: &'static str) -> Param {
    Param::new(name, Role::Probe, K::ANY)
}

const fn immediate(name: &'static str, form: Form) -> Param {
    Param::new(name, Role::Immediate, K::NONE).form(form)
}

const fn binary(accepts: K) -> [Param; 3] {
    [TARGET, read("left", accepts), read("right", accepts)]
}

const fn in_place(accepts: K) -> [Param; 2] {
    [TARGET, read("source", accepts).set_of_first().omitted(Omitted::First)]
}

const fn capture(marked_indirect: bool, source: Param) -> [Param; 3] {
    let slot = immediate("slot", Form::Slot { marked_indirect });
    [mutate("closure", K::CLOSURE), slot, source.omitted(Omitted::SameAsSlot)]
}

const TARGET: Param = Param::new("target", Role::Write, K::NONE);
const TARGET_OR_VOID: Param = TARGET.or_void();
const RESULT: Param = TARGET_OR_VOID.omitted(Omitted::Void);
const STORED: Param = Param::new("value", Role::Store, K::ANY);
const CALLEE: Param = read("function", K::CALLABLE).form(Form::FunctionOrRegister).no_indirect();
const PLAIN_CALLEE: Param = Param { accepts: K::FUNCTION, ..CALLEE };
const FUNCTION_NAME: Param = immediate("function", Form::Function);
const CLASS_NAME: Param = immediate("class", Form::Name);
const TIMEOUT: Param = immediate("timeout", Form::Timeout);
const POSITION: Param = read("index", K::INTEGER).no_pointer().or_void().omitted(Omitted::Void);
const PORT: Param = read("port", K::INTEGER.or(K::PORT)).no_pointer();
const KEY: Param = read("key", K::ATOM);

const NUMBERS: [Param; 3] = [
    TARGET,
    read("left", K::NUMBER).set_of_first().omitted(Omitted::First),
    read("right", K::NUMBER).set_of_first(),
];
const TEXTS: [Param; 3] = binary(K::TEXT);
const BIT_STRINGS: [Param; 3] = binary(K::BITS);
const BIT_COUNTER: [Param; 1] = [mutate("bits", K::BITS)];
const SHIFT: [Param; 3] = [TARGET_OR_VOID, mutate("bits", K::BITS), read("distance", K::INTEGER)];
const ROTATION: [Param; 2] = [mutate("bits", K::BITS), read("distance", K::INTEGER)];

const INTEGER: Yields = Yields::Value(K::INTEGER);
const FLOAT: Yields = Yields::Value(K::FLOAT);
const BOOLEAN: Yields = Yields::Value(K::BOOLEAN);
const TEXT: Yields = Yields::Value(K::TEXT);
const BITS: Yields = Yields::Value(K::BITS);
const REQUEST: Yields = Yields::Value(K::REQUEST);

const OVERFLOW: &str = "the result does not fit the width";
const NEGATIVE_DISTANCE: &str = "the distance is negative";
const PAST_THE_WIDTH: &str =
    "Past the width, `viua run` throws `Out_of_bounds`, and the kernel aborts.";
const NEGATIVE_INDEX: &str = "the index is negative";
const ZERO_DIVISOR: &str = "the divisor is zero";
const NO_ELEMENT: &str = "the vector has no element at the index";
const NO_FIELD: &str = "the struct has no such field";
const TIMED_OUT: &str = "the timeout passes first";
const FROM_CALLEE: &str = "Whatever the function throws and does not catch.";
const NEW_ELEMENT: &str = "The vector's elements include the type of `value`.";
const FITS_SIGNATURE: &str = "Each argument in the frame has a type that the function accepts.";
const FILLS_SLOT: &str = "The closure's register `slot` has the type of `source`.";

instructions! {
    /// Does nothing.
    Nop "nop" [];
    /// Stores the integer zero.
    Izero "izero" [TARGET] => INTEGER;
    /// Stores an integer. A literal has 32 bits; arithmetic has 64.
    Integer "integer" [TARGET, immediate("value", Form::Integer).omitted(Omitted::Zero)] => INTEGER;
    /// Adds one to an integer in place, so pointers to it stay live.
    Iinc "iinc" [mutate("counter", K::INTEGER)];
    /// Takes one from an integer in place, so pointers to it stay live.
    Idec "idec" [mutate("counter", K::INTEGER)];
    /// Stores a 64-bit floating-point number.
    Float "float" [TARGET, immediate("value", Form::Float).omitted(Omitted::Zero)] => FLOAT;
    /// Converts an integer to a float.
    Itof "itof" in_place(K::INTEGER) => FLOAT;
    /// Converts a float to an integer, dropping the fraction.
    Ftoi "ftoi" in_place(K::FLOAT) => INTEGER;
    /// Reads the decimal integer at the start of a string, after any spaces.
    Stoi "stoi" in_place(K::STRING) => INTEGER,
        throws(Tag::Exception, "the string does not start with an integer that fits 32 bits");
    /// Reads the number at the start of a string, after any spaces.
    Stof "stof" in_place(K::STRING) => FLOAT,
        throws(Tag::Exception, "the string does not start with a number that fits a float");
    /// Adds two numbers. The right one is first converted to the type of the left.
    Add "add" NUMBERS => Yields::LikeLeft;
    /// Subtracts the right number from the left, after converting it to the left one's type.
    Sub "sub" NUMBERS => Yields::LikeLeft;
    /// Multiplies two numbers. The right one is first converted to the type of the left.
    Mul "mul" NUMBERS => Yields::LikeLeft;
    /// Divides the left number by the right, after converting that to the left one's type.
    Div "div" NUMBERS => Yields::LikeLeft,
        throws(Tag::ZeroDivision, "the divisor lies strictly between -1 and 1");
    /// Tests whether the left number is less than the right, converted to the left one's type.
    Lt "lt" NUMBERS => BOOLEAN;
    /// Tests whether the left number is at most the right, converted to the left one's type.
    Lte "lte" NUMBERS => BOOLEAN;
    /// Tests whether the left number is greater than the right, converted to the left one's type.
    Gt "gt" NUMBERS => BOOLEAN;
    /// Tests whether the left number is at least the right, converted to the left one's type.
    Gte "gte" NUMBERS => BOOLEAN;
    /// Tests whether the left number equals the right, converted to the left one's type.
    Eq "eq" NUMBERS => BOOLEAN;
    /// Stores a string of bytes.
    String "string" [TARGET, immediate("value", Form::String).omitted(Omitted::Zero)]
        => Yields::Value(K::STRING);
    /// Tests whether two strings have the same bytes.
    Streq "streq" binary(K::STRING) => BOOLEAN;
    /// Stores a Unicode text: a literal, or any value as `print` would show it.
    Text "text"
        [TARGET, read("value", K::ANY).form(Form::TextOrRegister).no_indirect().omitted(Omitted::Zero)]
        => TEXT;
    /// Tests whether two texts have the same characters.
    Texteq "texteq" TEXTS => BOOLEAN;
    /// Gives one character as a text. A negative index counts from the end.
    Textat "textat" [TARGET, read("text", K::TEXT), read("index", K::INTEGER)] => TEXT,
        throws(Tag::OutOfRange, "the text has no character at the index");
    /// Gives the characters from `start` up to but excluding `end`. Negative indexes count from
    /// the end.
    Textsub "textsub"
        [TARGET, read("text", K::TEXT), read("start", K::INTEGER), read("end", K::INTEGER)] => TEXT;
    /// Gives the length of a text, in characters.
    Textlength "textlength" [TARGET, read("text", K::TEXT).set_of_first()] => INTEGER;
    /// Counts the characters with which both texts begin.
    Textcommonprefix "textcommonprefix" TEXTS => INTEGER;
    /// Counts the characters with which both texts end, never counting the first of either.
    Textcommonsuffix "textcommonsuffix" TEXTS => INTEGER;
    /// Gives the left text followed by the right.
    Textconcat "textconcat" TEXTS => TEXT;
    /// Makes a vector, moving into it the `count` local registers that begin at `first`. One more
    /// register must be allocated after them.
    Vector "vector" [
        TARGET.no_indirect(),
        consume("first", K::ANY).no_indirect().set_of_first().omitted(Omitted::Zero),
        immediate("count", Form::Count).omitted(Omitted::Zero),
    ] => Yields::Value(K::VECTOR);
    /// Inserts a value before an index, or at the front. A negative index counts from the end.
    Vinsert "vinsert" [mutate("vector", K::VECTOR), STORED, POSITION], concludes(NEW_ELEMENT),
        throws(Tag::OutOfBounds, "the index lies past the end");
    /// Appends a value to a vector.
    Vpush "vpush" [mutate("vector", K::VECTOR), STORED], concludes(NEW_ELEMENT);
    /// Takes out the element at an index, or the last. A negative index counts from the end.
    Vpop "vpop" [TARGET_OR_VOID, mutate("vector", K::VECTOR), POSITION.set_of_first()]
        => Yields::Varies("the element"), throws(Tag::OutOfBounds, NO_ELEMENT);
    /// Points at an element. A negative index counts from the end.
    Vat "vat" [TARGET, read("vector", K::VECTOR), read("index", K::INTEGER).set_of_first()]
        => Yields::PointerTo("the element"), throws(Tag::OutOfBounds, NO_ELEMENT);
    /// Gives the length of a vector: the number of its elements.
    Vlen "vlen" [TARGET, read("vector", K::VECTOR).set_of_first()] => INTEGER;
    /// Meant to convert a value to a boolean; `not` twice does that.
    Bool "bool" in_place(K::ANY) => BOOLEAN, reserved();
    /// Tests whether a value counts as false.
    Not "not" in_place(K::ANY) => BOOLEAN;
    /// Tests whether both values count as true.
    And "and" binary(K::ANY) => BOOLEAN;
    /// Tests whether either value counts as true.
    Or "or" binary(K::ANY) => BOOLEAN;
    /// Gives the 64 bits of an integer.
    BitsOfInteger "bits_of_integer" [TARGET, read("source", K::INTEGER)] => BITS,
        throws(Tag::Exception, "the integer is negative");
    /// Reads a bit string as an integer, without extending its sign.
    IntegerOfBits "integer_of_bits" [TARGET, read("source", K::BITS)] => INTEGER;
    /// Stores a bit string: a literal padded to whole bytes, or as many zeros as a register says.
    Bits "bits" [TARGET, read("value", K::INTEGER).form(Form::BitsOrRegister).set_of_first()]
        => BITS, throws(Tag::Exception, "the width is negative");
    /// Gives the bits that are set in both operands, at the left one's width.
    Bitand "bitand" BIT_STRINGS => Yields::LikeLeft;
    /// Gives the bits that are set in either operand, at the left one's width.
    Bitor "bitor" BIT_STRINGS => Yields::LikeLeft;
    /// Gives a bit string with every bit flipped.
    Bitnot "bitnot" [TARGET, read("source", K::BITS)] => Yields::LikeLeft;
    /// Gives the bits that are set in just one operand, at the left one's width.
    Bitxor "bitxor" BIT_STRINGS => Yields::LikeLeft;
    /// Meant to count the bits of a bit string.
    Bitswidth "bitswidth" [TARGET, read("source", K::BITS)] => INTEGER, reserved();
    /// Tests one bit; index 0 is the least significant.
    Bitat "bitat" [TARGET, read("bits", K::BITS).set_of_first(), read("index", K::INTEGER)]
        => BOOLEAN, throws(Tag::Exception, NEGATIVE_INDEX), relays(PAST_THE_WIDTH);
    /// Sets or clears one bit in place.
    Bitset "bitset" [
        mutate("bits", K::BITS),
        read("index", K::INTEGER).set_of_first(),
        read("value", K::BOOLEAN).form(Form::BooleanOrRegister),
    ], throws(Tag::Exception, NEGATIVE_INDEX), relays(PAST_THE_WIDTH);
    /// Shifts left in place, filling with zeros, and gives the bits shifted out.
    Shl "shl" SHIFT => BITS, throws(Tag::Exception, NEGATIVE_DISTANCE);
    /// Shifts right in place, filling with zeros, and gives the bits shifted out.
    Shr "shr" SHIFT => BITS, throws(Tag::Exception, NEGATIVE_DISTANCE);
    /// Shifts left in place, keeping the sign bit, and gives the bits shifted out.
    Ashl "ashl" SHIFT => BITS, throws(Tag::Exception, NEGATIVE_DISTANCE);
    /// Shifts right in place, filling with the sign bit, and gives the bits shifted out. A shift by
    /// the whole width leaves zeros.
    Ashr "ashr" SHIFT => BITS, throws(Tag::Exception, NEGATIVE_DISTANCE);
    /// Rotates left in place.
    Rol "rol" ROTATION, throws(Tag::Exception, NEGATIVE_DISTANCE), relays(PAST_THE_WIDTH);
    /// Rotates right in place.
    Ror "ror" ROTATION, throws(Tag::Exception, NEGATIVE_DISTANCE), relays(PAST_THE_WIDTH);
    /// Meant to test unsigned bit strings for equality.
    Bitseq "bitseq" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left unsigned bit string is less than the right.
    Bitslt "bitslt" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left unsigned bit string is at most the right.
    Bitslte "bitslte" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left unsigned bit string is greater than the right.
    Bitsgt "bitsgt" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left unsigned bit string is at least the right.
    Bitsgte "bitsgte" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test signed bit strings for equality.
    Bitaeq "bitaeq" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left signed bit string is less than the right.
    Bitalt "bitalt" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left signed bit string is at most the right.
    Bitalte "bitalte" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left signed bit string is greater than the right.
    Bitagt "bitagt" BIT_STRINGS => BOOLEAN, reserved();
    /// Meant to test whether the left signed bit string is at least the right.
    Bitagte "bitagte" BIT_STRINGS => BOOLEAN, reserved();
    /// Adds one in place, wrapping round at the width.
    Wrapincrement "wrapincrement" BIT_COUNTER;
    /// Takes one away in place, wrapping round at the width.
    Wrapdecrement "wrapdecrement" BIT_COUNTER;
    /// Adds, wrapping round at the left operand's width.
    Wrapadd "wrapadd" BIT_STRINGS => Yields::LikeLeft;
    /// Subtracts, wrapping round at the left operand's width.
    Wrapsub "wrapsub" BIT_STRINGS => Yields::LikeLeft;
    /// Multiplies, wrapping round at the left operand's width.
    Wrapmul "wrapmul" BIT_STRINGS => Yields::LikeLeft;
    /// Divides, giving a quotient of the left operand's width.
    Wrapdiv "wrapdiv" BIT_STRINGS => Yields::LikeLeft, throws(Tag::Exception, ZERO_DIVISOR);
    /// Adds one to a signed bit string in place, refusing to overflow.
    Checkedsincrement "checkedsincrement" BIT_COUNTER, throws(Tag::Exception, OVERFLOW);
    /// Takes one from a signed bit string in place, refusing to overflow.
    Checkedsdecrement "checkedsdecrement" BIT_COUNTER, throws(Tag::Exception, OVERFLOW);
    /// Adds signed bit strings, refusing to overflow.
    Checkedsadd "checkedsadd" BIT_STRINGS => Yields::LikeLeft, throws(Tag::Exception, OVERFLOW);
    /// Subtracts signed bit strings, refusing to overflow.
    Checkedssub "checkedssub" BIT_STRINGS => Yields::LikeLeft, throws(Tag::Exception, OVERFLOW);
    /// Multiplies signed bit strings, refusing to overflow.
    Checkedsmul "checkedsmul" BIT_STRINGS => Yields::LikeLeft, throws(Tag::Exception, OVERFLOW);
    /// Divides signed bit strings, refusing to overflow.
    Checkedsdiv "checkedsdiv" BIT_STRINGS => Yields::LikeLeft,
        throws(Tag::Exception, "the divisor is zero, or the result does not fit the width");
    /// Meant to add one to an unsigned bit string, refusing to overflow.
    Checkeduincrement "checkeduincrement" BIT_COUNTER, reserved();
    /// Meant to take one from an unsigned bit string, refusing to overflow.
    Checkedudecrement "checkedudecrement" BIT_COUNTER, reserved();
    /// Meant to add unsigned bit strings, refusing to overflow.
    Checkeduadd "checkeduadd" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to subtract unsigned bit strings, refusing to overflow.
    Checkedusub "checkedusub" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to multiply unsigned bit strings, refusing to overflow.
    Checkedumul "checkedumul" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to divide unsigned bit strings, refusing a zero divisor.
    Checkedudiv "checkedudiv" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Adds one to a signed bit string in place, stopping at the largest value.
    Saturatingsincrement "saturatingsincrement" BIT_COUNTER;
    /// Takes one from a signed bit string in place, stopping at the smallest value.
    Saturatingsdecrement "saturatingsdecrement" BIT_COUNTER;
    /// Adds signed bit strings, stopping at the ends of the range.
    Saturatingsadd "saturatingsadd" BIT_STRINGS => Yields::LikeLeft;
    /// Subtracts signed bit strings, stopping at the ends of the range.
    Saturatingssub "saturatingssub" BIT_STRINGS => Yields::LikeLeft;
    /// Multiplies signed bit strings, stopping at the ends of the range.
    Saturatingsmul "saturatingsmul" BIT_STRINGS => Yields::LikeLeft;
    /// Divides signed bit strings, stopping at the ends of the range.
    Saturatingsdiv "saturatingsdiv" BIT_STRINGS => Yields::LikeLeft,
        throws(Tag::Exception, ZERO_DIVISOR);
    /// Meant to add one to an unsigned bit string, stopping at the largest value.
    Saturatinguincrement "saturatinguincrement" BIT_COUNTER, reserved();
    /// Meant to take one from an unsigned bit string, stopping at zero.
    Saturatingudecrement "saturatingudecrement" BIT_COUNTER, reserved();
    /// Meant to add unsigned bit strings, stopping at the largest value.
    Saturatinguadd "saturatinguadd" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to subtract unsigned bit strings, stopping at zero.
    Saturatingusub "saturatingusub" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to multiply unsigned bit strings, stopping at the largest value.
    Saturatingumul "saturatingumul" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Meant to divide unsigned bit strings, staying within the range.
    Saturatingudiv "saturatingudiv" BIT_STRINGS => Yields::LikeLeft, reserved();
    /// Moves a value to another register, or drops it into `void`. Pointers to it follow it.
    Move "move" [TARGET_OR_VOID, consume("source", K::ANY).set_of_first()]
        => Yields::Varies("the source's value"), passes_emptiness();
    /// Makes a deep copy of a value. Exceptions and I/O handles cannot be copied.
    Copy "copy" [TARGET, read("source", K::COPYABLE).set_of_first()]
        => Yields::Varies("a copy of the source");
    /// Points at a value. The pointer expires when that value is destroyed or sent away.
    Ptr "ptr" [TARGET, read("source", K::ANY).set_of_first()] => Yields::PointerTo("the source");
    /// Tests whether a pointer's target still exists.
    Ptrlive "ptrlive" [TARGET, read("pointer", K::POINTER)] => BOOLEAN,
        concludes("Where an `if` finds `target` true, the pointer has not expired.");
    /// Exchanges the contents of two registers, either of which may be empty.
    Swap "swap" [probe("left"), probe("right").set_of_first()],
        concludes("Each register has what the other had, with its type.");
    /// Destroys a value, leaving its register empty.
    Delete "delete" [consume("value", K::ANY)];
    /// Tests whether a register is empty.
    Isnull "isnull" [TARGET, probe("source").set_of_first()] => BOOLEAN,
        concludes("Where an `if` finds `target` true, `source` is empty; where false, it is not.");
    /// Writes a value and a newline to standard output.
    Print "print" [read("value", K::ANY)];
    /// Writes a value to standard output, without a newline.
    Echo "echo" [read("value", K::ANY)];
    /// Shares a register with a closure: from then on, what either one stores, the other sees.
    Capture "capture" capture(false, read("source", K::ANY).no_pointer());
    /// Puts a copy of a value in a register of a closure.
    Capturecopy "capturecopy" capture(true, read("source", K::COPYABLE)), concludes(FILLS_SLOT);
    /// Moves a value into a register of a closure.
    Capturemove "capturemove" capture(true, consume("source", K::ANY)), concludes(FILLS_SLOT),
        passes_emptiness();
    /// Makes a closure with empty registers, which keep their values from call to call. It has as
    /// many as its maker, and at least 16.
    Closure "closure" [TARGET, FUNCTION_NAME] => Yields::Value(K::CLOSURE);
    /// Makes a value that names a function, to be called later.
    Function "function" [TARGET, FUNCTION_NAME] => Yields::Value(K::FUNCTION);
    /// Opens a frame with `count` empty `arguments` registers, for the next call to use up.
    Frame "frame" [immediate("count", Form::Count).omitted(Omitted::Zero)];
    /// Calls a function with the pending frame. Its result is what it leaves in local register 0.
    Call "call" [RESULT, CALLEE] => Yields::Varies("the function's result"),
        concludes(FITS_SIGNATURE), relays(FROM_CALLEE),
        throws(Tag::Exception, "a result is asked for and the function gives none");
    /// Replaces this call with a call of another function, after running any deferred calls.
    Tailcall "tailcall" [CALLEE], control(Control::Exit), relays(FROM_CALLEE);
    /// Sets the pending frame aside, to call a function with it when this call ends in any way.
    Defer "defer" [PLAIN_CALLEE];
    /// Gives this call a new set of `count` empty local registers.
    AllocateRegisters "allocate_registers" [immediate("count", Form::Allocation)];
    /// Starts a process that calls a function with the pending frame. With a `void` target it
    /// cannot be joined.
    Process "process" [RESULT, PLAIN_CALLEE] => Yields::Value(K::PID), uses_process();
    /// Stores the identifier of the running process.
    SelfPid "self" [TARGET] => Yields::Value(K::PID), uses_process();
    /// Tests whether two identifiers name the same process.
    Pideq "pideq" binary(K::PID) => BOOLEAN;
    /// Waits for a process to end and takes its result, or rethrows the exception that ended it.
    /// Raises `Exception` when the timeout passes first.
    Join "join" [TARGET_OR_VOID, read("process", K::PID), TIMEOUT.omitted(Omitted::Infinity)]
        => Yields::Varies("the process's result"),
        relays("`Exception` when the timeout passes first, and whatever ended the process."),
        throws(Tag::CannotBeJoined, "the process is detached or already joined"), uses_process();
    /// Moves a value into a process's mailbox. Pointers to it, and within it, expire.
    Send "send" [read("process", K::PID), consume("message", K::ANY).set_of_first()],
        uses_process();
    /// Takes the oldest message from the mailbox, waiting for one if need be.
    Receive "receive" [TARGET_OR_VOID, TIMEOUT.omitted(Omitted::Infinity)]
        => Yields::Varies("the message"), throws(Tag::Exception, TIMED_OUT), uses_process();
    /// Names the function that takes over if this process dies of an exception. Slot 0 of the
    /// pending frame receives a struct with the fields `function`, `exception` and `parameters`.
    Watchdog "watchdog" [FUNCTION_NAME], throws(Tag::Exception, "the process already has a watchdog"),
        uses_process(), least_slots(1);
    /// Continues at another instruction of the same body.
    Jump "jump" [immediate("destination", Form::Target)], control(Control::Jump);
    /// Continues at `then` if a value counts as true, and otherwise at `else`. Zero, `false`,
    /// empty strings and containers, and every text count as false.
    If "if" [
        read("condition", K::ANY),
        immediate("then", Form::Target),
        immediate("else", Form::Target).omitted(Omitted::Next),
    ], control(Control::Jump);
    /// Raises an exception. Any other value is first wrapped in one, tagged with its type's name.
    Throw "throw" [consume("value", K::ANY)], control(Control::Exit),
        relays("The exception in `value`, or one tagged with its type, such as `Integer`.");
    /// Adds to the pending `try` a handler for exceptions with exactly this tag.
    Catch "catch" [immediate("tag", Form::Tag), immediate("handler", Form::Block)];
    /// Takes the exception that the running handler caught.
    Draw "draw" [TARGET_OR_VOID] => Yields::Value(K::EXCEPTION);
    /// Starts a list of handlers, for the next `enter` to use up.
    Try "try" [];
    /// Runs a block under the pending handlers. The block shares this function's registers.
    Enter "enter" [immediate("block", Form::Block)], control(Control::Enter),
        relays("Whatever the block throws and no handler catches, and whatever a handler throws.");
    /// Ends a block or handler, continuing after the `enter`.
    Leave "leave" [], control(Control::Exit);
    /// Loads a module from the library path while the program runs.
    Import "import" [immediate("module", Form::Module)],
        throws(Tag::Link, "the module cannot be found or opened");
    /// Stores an atom: a name that can be compared, and used as a struct key or exception tag.
    Atom "atom" [TARGET, immediate("value", Form::Atom)] => Yields::Value(K::ATOM);
    /// Tests whether two atoms are the same.
    Atomeq "atomeq" binary(K::ATOM) => BOOLEAN;
    /// Makes a struct with no fields.
    Struct "struct" [TARGET] => Yields::Value(K::STRUCT);
    /// Sets a field, destroying the value that it had.
    Structinsert "structinsert" [mutate("struct", K::STRUCT), KEY, STORED],
        concludes("If the key is known, the struct has that field, with the type of `value`.");
    /// Takes a field out of a struct.
    Structremove "structremove" [TARGET_OR_VOID, mutate("struct", K::STRUCT), KEY]
        => Yields::Varies("the field's value"), throws(Tag::InvalidFieldAccess, NO_FIELD);
    /// Points at a field.
    Structat "structat" [TARGET_OR_VOID, read("struct", K::STRUCT), KEY]
        => Yields::PointerTo("the field's value"), throws(Tag::InvalidFieldAccess, NO_FIELD);
    /// Lists the keys of a struct, as a sorted vector of atoms.
    Structkeys "structkeys" [TARGET, read("struct", K::STRUCT).set_of_first()]
        => Yields::Value(K::VECTOR);
    /// Makes an exception with a tag and, unless it is `void`, a value.
    Exception "exception" [TARGET, read("tag", K::ATOM), consume("value", K::ANY).or_void()]
        => Yields::Value(K::EXCEPTION);
    /// Gives the tag of an exception.
    ExceptionTag "exception_tag" [TARGET, read("exception", K::EXCEPTION)] => Yields::Value(K::ATOM);
    /// Takes the value out of an exception. One that the kernel raised gives its message as a text.
    ExceptionValue "exception_value" [TARGET, mutate("exception", K::EXCEPTION)]
        => Yields::Varies("the exception's value"),
        throws(Tag::EmptyException, "the exception has no value left");
    /// Asks to read up to `limit` bytes from a port or file descriptor.
    IoRead "io_read" [TARGET, PORT, consume("limit", K::INTEGER)] => REQUEST;
    /// Asks to write a value to a port or file descriptor.
    IoWrite "io_write" [TARGET, PORT, consume("data", K::ANY)] => REQUEST;
    /// Asks to close a port.
    IoClose "io_close" [TARGET, read("port", K::PORT)] => REQUEST;
    /// Waits for a request to finish, and gives its outcome.
    IoWait "io_wait" [TARGET_OR_VOID, read("request", K::REQUEST), TIMEOUT]
        => Yields::Varies("the request's outcome"), throws(Tag::Exception, TIMED_OUT),
        relays("`IO_cancel` when the request was cancelled, and its error number, an `Integer`, when it failed.");
    /// Cancels a request that has not finished.
    IoCancel "io_cancel" [read("request", K::REQUEST)];
    /// Ends this call, after running its deferred calls. Local register 0 is the result.
    Return "return" [], control(Control::Exit);
    /// Ends this process at once.
    Halt "halt" [], control(Control::Exit);

    /// Made a class that could be extended and then registered.
    Class "class" [TARGET, CLASS_NAME] => Yields::Value(K::CLASS), removed();
    /// Added a base to a class.
    Derive "derive" [mutate("prototype", K::CLASS).no_pointer(), CLASS_NAME], removed();
    /// Made a function the implementation of a method of a class.
    Attach "attach"
        [mutate("prototype", K::CLASS).no_pointer(), FUNCTION_NAME, immediate("method", Form::Name)],
        removed();
    /// Handed a class to the kernel, so that objects of it could be made.
    Register "register" [consume("prototype", K::CLASS)], removed();
    /// Made an object of a registered class.
    New "new" [TARGET, CLASS_NAME] => Yields::Value(K::OBJECT), removed();
    /// Called a method, chosen by the class of the first argument in the pending frame.
    Msg "msg" [RESULT, CALLEE.form(Form::MethodOrRegister)]
        => Yields::Varies("the method's result"), removed(), least_slots(1);
    /// Set an attribute of an object.
    Insert "insert" [mutate("object", K::OBJECT), read("key", K::STRING), STORED], removed();
    /// Took an attribute out of an object.
    Remove "remove" [TARGET_OR_VOID, mutate("object", K::OBJECT), read("key", K::STRING)]
        => Yields::Varies("the attribute's value"), removed();
}
