package unit

// A Mode names a way in which a codec carries records. Package bench defines each.
type Mode string

// An Op is something that is timed. docs/method.md describes each.
type Op string

// The operations.
const (
	Encode       Op = "encode"
	Decode       Op = "decode"
	EncodeNative Op = "encode_native"
	DecodeNative Op = "decode_native"

	// These are for a type that a module both streams and marshals. Encode and Decode are then the latter.
	EncodeStream Op = "encode_stream"
	DecodeStream Op = "decode_stream"

	Access Op = "access"
	Write  Op = "write"
	Read   Op = "read"
	Set    Op = "set"
	Get    Op = "get"
	SetIO  Op = "set_io"
	GetIO  Op = "get_io"
)
