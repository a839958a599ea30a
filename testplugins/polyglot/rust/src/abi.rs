//! What any plugin for mcpd needs: the record format, the two buffers and the fixed exports.

use std::cell::RefCell;

/// A record for the host, or why there is none yet.
pub type Reply = Result<Record, Stop>;

/// Why a call ends without its result.
pub enum Stop {
    /// It failed, with this message.
    Failed(&'static str),
    /// It has these prompts for the model, and is made again with their replies.
    Asks(Record),
}

/// A row of fields that is being written. Fields that are zero are left out.
#[derive(Default)]
pub struct Record(Vec<u8>);

impl Record {
    pub fn bytes(mut self, tag: u8, value: &[u8]) -> Self {
        self.0.push(tag);
        self.0.extend((value.len() as u32).to_le_bytes());
        self.0.extend(value);
        self
    }

    pub fn text(self, tag: u8, value: &str) -> Self {
        self.bytes(tag, value.as_bytes())
    }

    pub fn record(self, tag: u8, value: Record) -> Self {
        self.bytes(tag, &value.0)
    }

    pub fn int(self, tag: u8, value: u64) -> Self {
        match value {
            0 => self,
            _ => self.bytes(tag, &value.to_le_bytes()),
        }
    }

    pub fn float(self, tag: u8, value: f64) -> Self {
        self.int(tag, value.to_bits())
    }
}

const MALFORMED: Stop = Stop::Failed("malformed record");

/// Returns every value that a record has under a tag.
pub fn list(mut record: &[u8], tag: u8) -> Result<Vec<&[u8]>, Stop> {
    let mut values = Vec::new();
    while let [found, rest @ ..] = record {
        let (size, rest) = rest.split_first_chunk().ok_or(MALFORMED)?;
        let size = u32::from_le_bytes(*size) as usize;
        let value;
        (value, record) = rest.split_at_checked(size).ok_or(MALFORMED)?;
        if *found == tag {
            values.push(value);
        }
    }
    Ok(values)
}

/// Returns a field's bytes, which are empty if it is absent.
pub fn field(record: &[u8], tag: u8) -> Result<&[u8], Stop> {
    Ok(list(record, tag)?.pop().unwrap_or_default())
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static OUTPUT: RefCell<Vec<u8>> = RefCell::default();
}

#[unsafe(no_mangle)]
extern "C" fn mcpd_abi_v1() {}

#[unsafe(no_mangle)]
extern "C" fn mcpd_buffer(size: u32) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        input.resize(size as usize, 0);
        input.as_mut_ptr()
    })
}

/// Answers the request in the input buffer, and returns the reply's address and length.
pub fn serve(size: u32, handle: fn(&[u8]) -> Reply) -> u64 {
    let reply = match INPUT.with_borrow(|input| handle(&input[..size as usize])) {
        Ok(record) => [&[1], &record.0[..]].concat(),
        Err(Stop::Failed(message)) => [&[2], message.as_bytes()].concat(),
        Err(Stop::Asks(prompts)) => [&[3], &prompts.0[..]].concat(),
    };
    let place = (reply.as_ptr() as u64) << 32 | reply.len() as u64;
    OUTPUT.set(reply);
    place
}
