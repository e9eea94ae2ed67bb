//! Calls that are not followed into their callee: they go by its signature, or else assume the worst.

use super::calls::name_of;
use super::{Call, Cause, Ended, Ending, Flow, Matcher, Purpose, Transfer};
use crate::analysis::cfg::{NodeId, slot};
use crate::analysis::domain::{Address, Doubt, Fate, Use};
use crate::isa::Kinds;
use crate::stdlib;
use crate::types::{Head, Parts, Signature, Type};

/// What a call is taken to do.
struct Assumed<'t> {
    result: Type<'t>,
    exceptions: Parts<'t>,
    can_write: bool,
}

impl<'t> Transfer<'_, 't> {
    pub fn assume_call(mut self, call: &Call<'t>) {
        self.shared.coverage.pass(self.site, self.state.path.is_recovering);
        let next = self.assumed_call(call);
        self.go_on(next);
    }

    fn assumed_call(&mut self, call: &Call<'t>) -> Flow<NodeId> {
        let (types, name) = (self.types, name_of(call.callee));
        let Assumed { result, exceptions, can_write } = self.assume(call);
        if let Purpose::Spawn(_, target) = call.purpose {
            self.shared.mail.open(types);
            return self.started(types.node(Head::Child, &[result]), target);
        }
        let program = self.env.program;
        let is_input = name.is_some_and(|name| {
            program.is_native(name) && stdlib::reads_input(&program.module.symbols[name])
        });
        if can_write {
            let values =
                call.arguments.slots.clone().map(|root| self.state[root]).chain([call.callee]);
            values
                .collect::<Parts<'t>>()
                .into_iter()
                .for_each(|value| self.state.havoc_reachable(types, value));
            self.havoc_statics();
            self.shared.mail.open(types);
        }
        for root in call.arguments.slots.clone() {
            self.state[root] = Type::EMPTY;
            self.retarget(Address::Root(root), || Fate::Lost);
        }
        for exception in exceptions {
            self.on_fork(|this| {
                this.take_step(false, Doubt::Exception);
                this.state.put(slot::HAND, exception);
                this.after_call(call, Ending::Throw(Cause::Possible), None)
            });
        }
        if result.is_never() {
            self.events.lose(self.state.path);
            return Err(Ended);
        }
        let result = if is_input { self.state.name(result, true) } else { result };
        self.state.put(slot::HAND, result);
        self.after_call(call, Ending::Return, None)
    }

    fn assume(&mut self, call: &Call<'t>) -> Assumed<'t> {
        let types = self.types;
        let any_exception = types.exception(Type::Any(Kinds::ATOM), Type::UNKNOWN);
        let describe = |root| self.state.describe(types, self.state[root]);
        let known = name_of(call.callee).and_then(|name| self.env.signatures.get(name));
        let worst = Assumed {
            result: Type::UNKNOWN,
            exceptions: Parts::from_slice(&[any_exception]),
            can_write: true,
        };
        let (signature, can_write) = match (&known, call.callee, call.callee.parts()) {
            _ if !call.arguments.are_known => return worst,
            (Some(known), ..) => (known.signature.clone(), known.can_write),
            (_, Type::Variable(id, _), _) => {
                let arguments = call.arguments.slots.clone().map(describe).collect();
                self.shared.variables.get_mut(id).calls.push(arguments);
                let is_wanted = call.purpose != Purpose::Result(None);
                return Assumed {
                    result: if is_wanted { self.variable(id, Use::Result) } else { Type::EMPTY },
                    ..worst
                };
            }
            (_, callback, [result, parameters @ ..]) if callback.head() == Some(Head::Callback) => {
                let (parameters, result) = (parameters.to_vec(), *result);
                (Signature { parameters, result, throws: Vec::new(), throws_unknown: true }, true)
            }
            _ => return worst,
        };
        let arguments: Parts<'t> = call.arguments.slots.clone().map(describe).collect();
        let mut matcher = Matcher::new(types, &mut self.shared.variables);
        // A function that calls itself uses its own type variables, and binds none.
        let is_own = name_of(call.callee)
            == Some(self.env.program.module[self.env.cfg.function].name)
            && known.is_some_and(|known| !known.is_declared);
        let result = match is_own {
            true => matcher.recurse(&signature, &arguments),
            false => matcher.apply(self.env.signatures, &signature, &arguments),
        };
        let tags =
            signature.throws.iter().map(|&tag| types.exception(Type::Atom(tag), Type::UNKNOWN));
        Assumed {
            result,
            exceptions: tags.chain(signature.throws_unknown.then_some(any_exception)).collect(),
            can_write,
        }
    }
}
