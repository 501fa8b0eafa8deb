//! An HTTP proxy on loopback that records requests, and delays or breaks them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use std::{mem, thread};

/// The request line and the headers.
#[derive(Clone, Debug)]
pub(crate) struct Request(pub(crate) String);

impl Request {
    /// Whether it has this method, and its path or query holds `text`.
    pub(crate) fn is(&self, method: &str, text: &str) -> bool {
        self.line().strip_prefix(method).is_some_and(|target| target.contains(text))
    }

    pub(crate) fn line(&self) -> &str {
        self.0.lines().next().unwrap_or_default()
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.0.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }
}

/// What becomes of a request.
pub(crate) enum Action {
    Forward,
    /// The server gets it, but the connection breaks after this many bytes of the response.
    CutAfter(usize),
    /// The proxy answers, with a status line and any headers, and a body.
    Answer(String, Vec<u8>),
}

/// The requests so far.
#[derive(Default)]
pub(crate) struct Log {
    requests: Mutex<Vec<Request>>,
    grown: Condvar,
}

impl Log {
    /// Waits for a request of some kind, and says whether one came.
    pub(crate) fn awaits(&self, is_wanted: impl Fn(&Request) -> bool) -> bool {
        let is_missing = |requests: &mut Vec<Request>| !requests.iter().any(&is_wanted);
        let waited = self.grown.wait_timeout_while(self.requests.lock().unwrap(), Duration::from_secs(20), is_missing);
        !waited.unwrap().1.timed_out()
    }

    /// The requests since the last call.
    pub(crate) fn take(&self) -> Vec<Request> {
        mem::take(&mut self.requests.lock().unwrap())
    }
}

/// It may block, to hold a request back.
type Rule = dyn Fn(&Request, &Log) -> Action + Send + Sync;

pub(crate) struct Proxy {
    pub(crate) address: SocketAddr,
    pub(crate) log: Arc<Log>,
}

impl Proxy {
    /// It serves until the process ends.
    pub(crate) fn start(server: SocketAddr, rule: impl Fn(&Request, &Log) -> Action + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let proxy = Self { address: listener.local_addr().unwrap(), log: Arc::default() };
        let (log, rule): (_, Arc<Rule>) = (proxy.log.clone(), Arc::new(rule));
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (log, rule) = (log.clone(), rule.clone());
                thread::spawn(move || serve(&client, server, &log, &*rule));
            }
        });
        proxy
    }
}

/// Clients send a request only after the last response, so responses can be passed on without parsing them.
fn serve(client: &TcpStream, server: SocketAddr, log: &Log, rule: &Rule) -> io::Result<()> {
    let (server, allowed) = (TcpStream::connect(server)?, AtomicUsize::new(usize::MAX));
    [client, &server].iter().try_for_each(|stream| stream.set_nodelay(true))?;
    thread::scope(|scope| {
        scope.spawn(|| pass_responses(&server, client, &allowed).and(client.shutdown(Shutdown::Both)));
        pass_requests(client, &server, &allowed, log, rule).and(server.shutdown(Shutdown::Both))
    })
}

fn pass_requests(
    mut client: &TcpStream,
    mut server: &TcpStream,
    allowed: &AtomicUsize,
    log: &Log,
    rule: &Rule,
) -> io::Result<()> {
    let mut reader = BufReader::new(client);
    loop {
        let mut request = Request(String::new());
        while !request.0.ends_with("\r\n\r\n") {
            if reader.read_line(&mut request.0)? == 0 {
                return Ok(());
            }
        }
        let mut body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        log.requests.lock().unwrap().push(request.clone());
        log.grown.notify_all();
        match rule(&request, log) {
            Action::Forward => allowed.store(usize::MAX, SeqCst),
            Action::CutAfter(bytes) => allowed.store(bytes, SeqCst),
            Action::Answer(head, body) => {
                write!(client, "HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n", body.len())?;
                client.write_all(if request.is("HEAD", "") { &[] } else { &body })?;
                continue;
            }
        }
        server.write_all(&[request.0.as_bytes(), &body].concat())?;
    }
}

fn pass_responses(mut server: &TcpStream, mut client: &TcpStream, allowed: &AtomicUsize) -> io::Result<()> {
    let mut buffer = vec![0; 256 << 10];
    loop {
        let read = server.read(&mut buffer)?;
        let passed = read.min(allowed.load(SeqCst));
        allowed.fetch_sub(passed, SeqCst);
        client.write_all(&buffer[..passed])?;
        if read == 0 || passed < read {
            return Ok(());
        }
    }
}
