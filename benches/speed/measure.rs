//! Timing whole processes.

use std::fmt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

/// A process that runs for longer than this is killed.
const PATIENCE: Duration = Duration::from_secs(20);

/// A job that has taken this many seconds in all is not run again.
const ENOUGH: f64 = 3.0;

/// What one run took.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Seconds on the clock.
    pub wall: f64,
    /// Seconds of all cores, in the process and in the system for it.
    pub cpu: f64,
    /// The peak resident set, in bytes.
    pub memory: f64,
}

/// Why there is no [`Cost`].
#[derive(Clone, Debug)]
pub struct Failed(String);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub type Measured = Result<Cost, Failed>;

/// A command, and the status with which it must exit for its time to count.
#[derive(Debug)]
pub struct Job {
    pub command: Command,
    pub status: i32,
}

impl Job {
    #[must_use]
    pub fn on_one_thread(mut self) -> Self {
        self.command.env("RAYON_NUM_THREADS", "1");
        self
    }

    /// What it prints on standard output, or nothing if it cannot be started.
    pub fn output(&mut self) -> Option<String> {
        let command = self.command.stdin(Stdio::null()).stdout(Stdio::piped());
        Some(String::from_utf8_lossy(&command.output().ok()?.stdout).into())
    }

    pub fn run(&mut self) -> Measured {
        let failed = |error: std::io::Error| Failed(format!("not run: {}", error.kind()));
        let command = self.command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let (pids, started) = mpsc::channel();
        // Started first, so that it costs the process nothing.
        let guard = thread::spawn(move || {
            let pid = started.recv().ok()?;
            (started.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)).then(|| kill(pid))
        });
        let start = Instant::now();
        let mut child = command.spawn().map_err(failed)?;
        let _ = pids.send(child.id());
        let usage = child.wait4().map_err(failed)?;
        let wall = start.elapsed().as_secs_f64();
        drop(pids);
        if guard.join().is_ok_and(|killed| killed.is_some()) {
            return Err(Failed(format!("over {} s", PATIENCE.as_secs())));
        }
        if usage.status.code() != Some(self.status) {
            return Err(Failed(usage.status.to_string()));
        }
        let cpu = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Ok(Cost { wall, cpu, memory: usage.rusage.maxrss as f64 })
    }
}

#[cfg(unix)]
fn kill(pid: u32) {
    use rustix::process::{Pid, Signal, kill_process};
    let _ = Pid::from_raw(pid as i32).map(|pid| kill_process(pid, Signal::KILL));
}

#[cfg(not(unix))]
fn kill(_: u32) {}

/// The median costs of jobs. They take turns, so that a busy spell falls on all alike.
pub fn compare(mut jobs: Vec<Job>, rounds: usize) -> Vec<Measured> {
    let mut samples: Vec<Result<Vec<Cost>, Failed>> = jobs.iter().map(|_| Ok(Vec::new())).collect();
    for _ in 0..rounds {
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            if let Ok(costs) = samples
                && costs.iter().map(|cost| cost.wall).sum::<f64>() < ENOUGH
            {
                match job.run() {
                    Ok(cost) => costs.push(cost),
                    Err(failed) => *samples = Err(failed),
                }
            }
        }
    }
    let median = |costs: &[Cost], part: fn(&Cost) -> f64| {
        let mut values: Vec<_> = costs.iter().map(part).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let medians = |costs: Vec<Cost>| Cost {
        wall: median(&costs, |cost| cost.wall),
        cpu: median(&costs, |cost| cost.cpu),
        memory: median(&costs, |cost| cost.memory),
    };
    samples.into_iter().map(|samples| samples.map(medians)).collect()
}
