//! A web server on the loopback interface that remembers what it was asked.

use std::sync::{Arc, Mutex};
use std::thread;

use tiny_http::{Header, Response};

pub struct Reply {
    pub path: &'static str,
    pub status: u16,
    pub headers: &'static [&'static str],
    pub body: Vec<u8>,
}

pub struct Server {
    server: Arc<tiny_http::Server>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn new(replies: Vec<Reply>) -> Self {
        let server = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (serving, log) = (server.clone(), requests.clone());
        thread::spawn(move || {
            for request in serving.incoming_requests() {
                log.lock().unwrap().push(request.url().to_string());
                let Some(reply) = replies.iter().find(|reply| reply.path == request.url()) else { continue };
                let mut response = Response::from_data(reply.body.clone()).with_status_code(reply.status);
                for header in reply.headers {
                    response.add_header(header.parse::<Header>().unwrap());
                }
                request.respond(response).ok();
            }
        });
        Self { server, requests }
    }

    /// Serves the viewer under that path.
    pub fn of_site(path: &'static str) -> Self {
        let body = std::fs::read(crate::page_file()).unwrap();
        Self::new(vec![Reply { path, status: 200, headers: &["Content-Type: text/html"], body }])
    }

    /// With the port.
    pub fn host(&self) -> String {
        self.server.server_addr().to_string()
    }

    pub fn address(&self, path: &str) -> String {
        format!("http://{}{path}", self.host())
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.server.unblock();
    }
}
