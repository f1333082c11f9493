package unit

// A Mode is a way in which a codec carries records.
type Mode string

// The modes.
const (
	Message    Mode = "message"     // each record alone
	Batch      Mode = "batch"       // the whole slice as one value
	File       Mode = "file"        // the records streamed to a file
	Redis      Mode = "redis"       // each record under a key
	RedisBatch Mode = "redis-batch" // the whole slice under one key
)

// Modes returns them all, in the order in which they are shown.
func Modes() []Mode { return []Mode{Message, Batch, File, Redis, RedisBatch} }

// UsesRedis reports whether the mode needs a server.
func (m Mode) UsesRedis() bool { return m == Redis || m == RedisBatch }

// PerRecord reports whether each record is encoded alone.
func (m Mode) PerRecord() bool { return m == Message || m == Redis }

// WithoutRedis returns the mode whose bytes a Redis mode stores. Any other mode is its own.
func (m Mode) WithoutRedis() Mode {
	switch m {
	case Redis:
		return Message
	case RedisBatch:
		return Batch
	}
	return m
}

// Ops returns the operation that stores or sends records in the mode, and the one that
// gets them back.
func (m Mode) Ops() (encode, decode Op) {
	switch {
	case m == File:
		return Write, Read
	case m.UsesRedis():
		return Set, Get
	}
	return Encode, Decode
}

// An Op is something that is timed. docs/method.md describes each.
type Op string

// The operations.
const (
	Encode       Op = "encode"
	Decode       Op = "decode"
	EncodeNative Op = "encode_native"
	DecodeNative Op = "decode_native"
	Access       Op = "access"
	Write        Op = "write"
	Read         Op = "read"
	Set          Op = "set"
	Get          Op = "get"
	SetIO        Op = "set_io"
	GetIO        Op = "get_io"
)
