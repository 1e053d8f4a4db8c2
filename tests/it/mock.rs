//! An HTTP server on loopback that plays a list of replies, and repeats the last one.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::json;

pub struct Mock {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

/// The reply that never comes.
pub const HANG: String = String::new();

pub const NOTHING: &str = r#"{"contradictions": [], "insights": []}"#;

pub fn http(status: u16, headers: &str, body: &str) -> String {
    format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}", body.len())
}

/// A chat completion with this content.
pub fn says(content: impl ToString) -> String {
    let choice = json!({"message": {"content": content.to_string()}, "finish_reason": "odd"});
    http(200, "", &json!({"choices": [choice], "usage": {"total_tokens": 321}}).to_string())
}

impl Mock {
    pub fn new(replies: Vec<String>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = mock.requests.clone();
        std::thread::spawn(move || {
            let mut held = Vec::new();
            for (at, stream) in listener.incoming().flatten().enumerate() {
                let (mut reader, mut request) = (BufReader::new(&stream), String::new());
                while !request.ends_with("\r\n\r\n") && reader.read_line(&mut request).unwrap() > 0 {}
                let length = request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                reader.take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
                requests.lock().unwrap().push(request);
                (&stream).write_all(replies[at.min(replies.len() - 1)].as_bytes()).ok();
                held.push(stream);
            }
        });
        mock
    }

    pub fn config(&self, more: &str) -> String {
        format!("llm:\n  base_url: {}/v1\n  model: m\n  {more}", self.url)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}
