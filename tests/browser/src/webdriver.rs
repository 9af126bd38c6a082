//! A WebDriver session, with the driver's process.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{io, thread};

use serde_json::{Value, json};
use ureq::Agent;

pub struct Session {
    driver: Child,
    agent: Agent,
    address: String,
}

impl Session {
    /// The driver picks a free port, and names it at the end of the line that holds `announcement`.
    pub fn start(mut command: Command, announcement: &str, capabilities: Value) -> Self {
        let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut driver = started.unwrap_or_else(|error| panic!("{command:?}: {error}; `cargo xtask test` installs it"));
        let mut output = BufReader::new(driver.stdout.take().unwrap());
        let mut printed = String::new();
        while !printed.contains(announcement) {
            assert!(output.read_line(&mut printed).unwrap() > 0, "{command:?} ended without naming a port:\n{printed}");
        }
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        let port = printed.trim_end().trim_end_matches('.').rsplit([' ', ':']).next().unwrap();
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut session = Self { driver, agent, address: format!("http://127.0.0.1:{port}/session") };
        let created = session.send("", json!({ "capabilities": { "alwaysMatch": capabilities } })).unwrap();
        session.address += &format!("/{}", created["sessionId"].as_str().unwrap());
        session
    }

    /// Posts the body, or gets the path when the body is null.
    pub fn send(&self, path: &str, body: Value) -> Result<Value, String> {
        let address = format!("{}{path}", self.address);
        let sent = if body.is_null() {
            self.agent.get(address).call()
        } else {
            self.agent.post(address).send(body.to_string())
        };
        let mut response = sent.map_err(|error| error.to_string())?;
        let mut reply: Value = serde_json::from_reader(BufReader::new(response.body_mut().as_reader())).unwrap();
        let value = reply["value"].take();
        if response.status().is_success() { Ok(value) } else { Err(format!("{path}: {}", value["message"])) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.agent.delete(&self.address).call().ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
