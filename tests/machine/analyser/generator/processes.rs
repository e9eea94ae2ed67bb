//! Processes, messages and watchdogs. No result depends on the order in which processes run.

use super::calls::Signature;
use super::state::Type;
use super::values::scalar;
use super::{Context, Generator, Role};
use crate::analyser::features::Feature;

/// The global in which a process leaves a note for its watchdog.
const NOTE: &str = "%6 global";

impl Generator<'_> {
    pub(super) fn process_signature(&mut self, stem: &str) -> Option<Signature> {
        (self.scope.height > 0).then_some(())?;
        let parameters = self.parameters(|it| it.kind.is_data() && !it.is_pointer);
        let (result, context) =
            (self.data_type(), Context { owns_mailbox: true, has_globals: false });
        Some(Signature { role: Role::Process, context, ..self.signature(stem, parameters, result) })
    }

    /// Starts a process, writes `meanwhile` with the register that holds it, and joins it.
    fn with_process(
        &mut self,
        callee: &Signature,
        meanwhile: impl FnOnce(&mut Self, usize),
    ) -> Option<()> {
        self.with_reserved(|it, [process]| {
            it.pass_arguments(callee, false);
            emit!(it, "process %{process} {}", callee.name);
            it.sealed(|it| meanwhile(it, process));
            emit!(it, "join {} %{process} infinity", it.result(callee.result));
        })
    }

    pub(super) fn fork_and_join(&mut self) -> Option<()> {
        let worker = self.process_signature("worker")?;
        self.function(&worker, |it| {
            it.set_up_globals();
            it.statements();
        });
        self.with_process(&worker, |it, _| it.statements())
    }

    pub(super) fn send_to_self(&mut self) -> Option<()> {
        self.scope.context.owns_mailbox.then_some(())?;
        let kind = self.data_type();
        self.obtain(11, kind);
        emit!(self, "self %1\nsend %1 %11\nreceive {} infinity", self.result(kind));
        Some(())
    }

    /// A server that takes variants, answers `Ask`, and ends at `Stop`.
    pub(super) fn use_server(&mut self) -> Option<()> {
        self.scope.context.owns_mailbox.then_some(())?;
        let (mut server, answer) = (self.process_signature("server")?, self.data_type());
        server.context.owns_mailbox = false;
        self.function(&server, |it| it.serve(answer));
        self.with_process(&server, |it, process| {
            for _ in 0..it.random.u32(1..4) {
                if it.one_in(3) {
                    it.statements();
                }
                if it.random.bool() {
                    it.obtain(11, Type::Variant);
                    it.send(process);
                    continue;
                }
                it.build_tagged(11, "Ask");
                emit!(it, "self %2\nstructinsert %11 (atom %1 'from') %2");
                it.send(process);
                emit!(it, "receive %0 infinity");
                it.demand("%0", answer);
            }
            it.build_tagged(11, "Stop");
            it.send(process);
        })
    }

    /// Sends local 11, directly or through a function.
    fn send(&mut self, process: usize) {
        if !(self.has(Feature::Calls) && self.one_in(3)) {
            return emit!(self, "send %{process} %11");
        }
        let tell = self.helper("tell", 2, |it, _| {
            emit!(it, "move %3 local %0 parameters\nmove %4 local %1 parameters\nsend %3 %4");
        });
        emit!(self, "frame %2\ncopy %0 arguments %{process} local");
        emit!(self, "move %1 arguments %11 local\ncall void {tell}");
    }

    fn serve(&mut self, answer: Type) {
        let receive = |it: &mut Self, end| {
            emit!(it, "receive %12 infinity");
            let test = |it: &mut Self, mark| it.test_tag("%12", "Stop", mark);
            it.when(test, |it| emit!(it, "jump m{end}"));
        };
        let reply = |it: &mut Self| {
            it.obtain(11, answer);
            emit!(it, "structremove %1 %12 (atom %2 'from')\nsend %1 %11");
        };
        self.write_loop(receive, |it| {
            let is_question = |it: &mut Self, mark| it.test_tag("%12", "Ask", mark);
            it.sealed(|it| it.either(is_question, reply, |it| it.match_operand("%12")));
        });
    }

    /// A detached process that may die, and its watchdog.
    pub(super) fn spawn_watched(&mut self) -> Option<()> {
        let watched = self.process_signature("watched")?;
        let (payload, note) = (scalar(self.random), scalar(self.random));
        let leaves_note = self.has(Feature::Globals);
        let watchdog = self.helper("watchdog", 1, |it, _| {
            // What it prints shows the faults that it would otherwise hide from the tests.
            emit_whole!(
                it,
                "move %3 local %0 parameters\nstructremove %11 %3 (atom %2 'exception')\n\
                 exception_tag %1 local %11 local\nprint %1\nprint %11"
            );
            emit!(it, "exception_value %0 local %11 local");
            it.demand("%0", payload);
            if leaves_note {
                it.demand(NOTE, note);
            }
        });
        self.function(&watched, |it| {
            emit!(it, "frame %1\nwatchdog {watchdog}");
            it.statements();
            if leaves_note {
                it.put(NOTE, note);
            }
            it.maybe_throw(payload);
        });
        self.pass_arguments(&watched, false);
        emit!(self, "process void {}", watched.name);
        Some(())
    }
}
