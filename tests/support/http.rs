//! A small HTTP/1.1 client on a bare socket, so that tests control every byte and its timing.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::Value;

#[derive(Clone)]
pub struct Request {
    pub method: &'static str,
    pub target: String,
    headers: String,
    body: Vec<u8>,
}

pub fn get(target: &str) -> Request {
    Request { method: "GET", target: target.to_owned(), headers: String::new(), body: Vec::new() }
}

pub fn post(target: &str, body: impl AsRef<[u8]>) -> Request {
    Request { method: "POST", body: body.as_ref().to_vec(), ..get(target) }
}

/// The head of a request whose body the caller sends, or doesn't.
pub fn upload_head(length: usize) -> String {
    format!("POST /v1/simulate HTTP/1.1\r\nHost: test\r\nContent-Length: {length}\r\n\r\n")
}

/// Each part is the rest of its `Content-Disposition`, and its bytes.
pub fn multipart(target: &str, parts: &[(&str, &[u8])]) -> Request {
    let mut body = Vec::new();
    for (disposition, bytes) in parts {
        write!(body, "--cut\r\nContent-Disposition: form-data; {disposition}\r\n\r\n").unwrap();
        body.extend([bytes, &b"\r\n"[..]].concat());
    }
    body.extend(b"--cut--\r\n");
    post(target, body).header("Content-Type", "multipart/form-data; boundary=cut")
}

impl Request {
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    pub fn in_text(self) -> Self {
        self.header("Accept", "text/plain")
    }

    pub fn bytes(&self) -> Vec<u8> {
        let Self { method, target, headers, body } = self;
        let length = body.len();
        let head = format!(
            "{method} {target} HTTP/1.1\r\nHost: test\r\nContent-Length: {length}\r\n{headers}\r\n"
        );
        [head.as_bytes(), body].concat()
    }

    pub fn send_to(&self, address: SocketAddr) -> Response {
        Connection::open(address).ask(self)
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The status and `code` of a problem document.
    pub fn refusal(&self) -> String {
        assert_eq!(self.header("content-type"), Some("application/problem+json"), "{self:?}");
        format!("{} {}", self.status, self.json()["code"].as_str().unwrap())
    }
}

pub struct Connection(pub BufReader<TcpStream>);

impl Connection {
    pub fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        // It only keeps a broken test from hanging.
        stream.set_read_timeout(Some(Duration::from_secs(180))).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn sending(address: SocketAddr, bytes: impl AsRef<[u8]>) -> Self {
        let mut connection = Self::open(address);
        connection.write(bytes);
        connection
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    pub fn ask(&mut self, request: &Request) -> Response {
        self.write(request.bytes());
        self.read().unwrap()
    }

    pub fn read(&mut self) -> io::Result<Response> {
        let mut response = self.read_head()?;
        let mut body = vec![0; response.header("content-length").unwrap().parse().unwrap()];
        self.0.read_exact(&mut body)?;
        response.body = String::from_utf8(body).unwrap();
        Ok(response)
    }

    pub fn read_head(&mut self) -> io::Result<Response> {
        let mut lines = self.0.by_ref().lines();
        let status = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??[9..12].parse().unwrap();
        let mut headers = Vec::new();
        while let Some((name, value)) =
            lines.next().transpose()?.unwrap_or_default().split_once(": ")
        {
            headers.push((name.to_owned(), value.to_owned()));
        }
        Ok(Response { status, headers, body: String::new() })
    }

    /// Waits for the server to close the connection, and returns how many bytes came first.
    pub fn bytes_until_closed(&mut self) -> u64 {
        io::copy(&mut self.0, &mut io::sink()).unwrap()
    }
}
