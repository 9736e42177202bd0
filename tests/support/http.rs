//! A small HTTP/1.1 client on a bare socket, so that tests control every byte and its timing.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::Value;
use socket2::{Domain, Socket, Type};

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

    /// The same request, with its body in chunks of 1,000 bytes.
    pub fn chunked_bytes(&self) -> Vec<u8> {
        let Self { method, target, headers, body } = self;
        let mut bytes = format!(
            "{method} {target} HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n{headers}\r\n"
        )
        .into_bytes();
        for chunk in body.chunks(1000).chain([&[][..]]) {
            write!(bytes, "{:x}\r\n", chunk.len()).unwrap();
            bytes.extend([chunk, b"\r\n"].concat());
        }
        bytes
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
        Self::over(TcpStream::connect(address).unwrap())
    }

    /// With a real link's packets and a small buffer. Loopback's own would hide a slow reader.
    pub fn open_narrow(address: SocketAddr) -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(16 << 10).unwrap();
        socket.set_tcp_mss(1460).unwrap();
        socket.connect(&address.into()).unwrap();
        Self::over(socket.into())
    }

    /// With a large buffer, which the server sees drain only now and then.
    pub fn open_wide(address: SocketAddr) -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(256 << 10).unwrap();
        socket.connect(&address.into()).unwrap();
        Self::over(socket.into())
    }

    fn over(stream: TcpStream) -> Self {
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
        read_response(&mut self.0)
    }

    /// Reads a reply, and calls `pause` before each `portion` of it.
    pub fn read_slowly(&mut self, portion: usize, pause: impl FnMut()) -> io::Result<Response> {
        let source = Paced { source: self.0.get_mut(), portion, left: 0, pause };
        read_response(&mut BufReader::new(source))
    }

    pub fn read_head(&mut self) -> io::Result<Response> {
        read_head(&mut self.0)
    }

    /// Reads to the end, which has to be a reset.
    pub fn is_reset(&mut self) -> bool {
        io::copy(&mut self.0, &mut io::sink())
            .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionReset)
    }

    /// Waits for the server to close the connection, and returns how many bytes came first.
    pub fn bytes_until_closed(&mut self) -> u64 {
        io::copy(&mut self.0, &mut io::sink()).unwrap()
    }
}

struct Paced<R, F> {
    source: R,
    portion: usize,
    left: usize,
    pause: F,
}

impl<R: Read, F: FnMut()> Read for Paced<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left == 0 {
            (self.pause)();
            self.left = self.portion;
        }
        let length = buffer.len().min(self.left);
        let read = self.source.read(&mut buffer[..length])?;
        self.left -= read;
        Ok(read)
    }
}

fn read_response(source: &mut impl BufRead) -> io::Result<Response> {
    let mut response = read_head(source)?;
    let mut body = Vec::new();
    match response.header("content-length") {
        Some(length) => append(source, length.parse().unwrap(), &mut body)?,
        None => loop {
            let length = usize::from_str_radix(&read_line(source)?, 16);
            let length = length.map_err(io::Error::other)?;
            append(source, length, &mut body)?;
            read_line(source)?;
            if length == 0 {
                break;
            }
        },
    }
    response.body = String::from_utf8(body).unwrap();
    Ok(response)
}

fn append(source: &mut impl Read, length: usize, body: &mut Vec<u8>) -> io::Result<()> {
    let start = body.len();
    body.resize(start + length, 0);
    source.read_exact(&mut body[start..])
}

fn read_head(source: &mut impl BufRead) -> io::Result<Response> {
    let status = read_line(source)?[9..12].parse().unwrap();
    let mut headers = Vec::new();
    while let Some((name, value)) = read_line(source)?.split_once(": ") {
        headers.push((name.to_owned(), value.to_owned()));
    }
    Ok(Response { status, headers, body: String::new() })
}

fn read_line(source: &mut impl BufRead) -> io::Result<String> {
    source.lines().next().ok_or(io::ErrorKind::UnexpectedEof)?
}

/// The sorted times of `count` requests, of which none may be refused.
pub fn reply_times(address: SocketAddr, request: &Request, count: usize) -> Vec<Duration> {
    let mut client = Connection::open(address);
    let time_one = |_| {
        // Without a pause, each request would arrive at the same point of the server's other work.
        std::thread::sleep(Duration::from_millis(7));
        let started = Instant::now();
        assert_eq!(client.ask(request).status, 200);
        started.elapsed()
    };
    let mut times: Vec<_> = (0..count).map(time_one).collect();
    times.sort();
    times
}
