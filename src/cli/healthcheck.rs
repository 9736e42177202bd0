use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

use super::args::Address;
use super::{CommandResult, NEGATIVE, SUCCESS, console};

const TIMEOUT: Duration = Duration::from_secs(2);

/// Exit 0 if the local server answers, and 1 if not
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  snake-judge healthcheck
  snake-judge healthcheck --listen 127.0.0.1:9000")]
pub struct HealthcheckArgs {
    #[command(flatten)]
    address: Address,
}

pub fn run(args: &HealthcheckArgs) -> CommandResult {
    let mut address = args.address.listen;
    if address.ip().is_unspecified() {
        address.set_ip(match address.ip() {
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let Err(error) = probe(address) else { return Ok(SUCCESS) };
    console::print_stderr(&format!("no healthy server at {address}: {error}"));
    Ok(NEGATIVE)
}

fn probe(address: SocketAddr) -> io::Result<()> {
    let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
    stream.set_read_timeout(Some(TIMEOUT))?;
    let request = format!("GET /healthz HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    let mut reply = Vec::new();
    stream.take(4096).read_to_end(&mut reply)?;
    if !reply.starts_with(b"HTTP/1.1 200 ") {
        return Err(io::Error::other("/healthz did not answer 200"));
    }
    Ok(())
}
