//! The files and commands that a running program reaches through the standard library.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use crate::machine::{File, FileKind, System};

pub(super) struct OperatingSystem;

#[cfg(unix)]
fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

#[cfg(unix)]
fn wait_status(status: ExitStatus) -> i32 {
    std::os::unix::process::ExitStatusExt::into_raw(status)
}

#[cfg(not(unix))]
fn wait_status(status: ExitStatus) -> i32 {
    status.code().map_or(-1, |code| code << 8)
}

impl System for OperatingSystem {
    fn open(&mut self, path: &[u8], is_writable: bool) -> io::Result<Box<dyn File>> {
        Ok(Box::new(fs::File::options().read(true).write(is_writable).open(os_string(path))?))
    }

    fn kind(&mut self, path: &[u8]) -> Option<FileKind> {
        Some(match fs::metadata(os_string(path)).ok()? {
            metadata if metadata.is_file() => FileKind::Regular,
            metadata if metadata.is_dir() => FileKind::Directory,
            _ => FileKind::Special,
        })
    }

    fn list(&mut self, directory: &[u8]) -> io::Result<Vec<Vec<u8>>> {
        let entries = fs::read_dir(os_string(directory))?;
        entries.map(|entry| Ok(entry?.path().into_os_string().into_encoded_bytes())).collect()
    }

    fn run_shell(&mut self, command: &[u8]) -> io::Result<i32> {
        let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        Command::new(shell).arg(flag).arg(os_string(command)).status().map(wait_status)
    }

    fn capture_output(&mut self, program: &[u8], arguments: &[Vec<u8>]) -> io::Result<Vec<u8>> {
        // `Command` would look for a bare name in `PATH`.
        let mut command = Command::new(Path::new(".").join(os_string(program)));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, os_string(program));
        command.args(arguments.iter().map(|word| os_string(word))).env_clear();
        Ok(command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output()?.stdout)
    }
}
