package schema

// Methods is a set of the marshaling conventions that a type follows, in both
// directions.
type Methods uint16

// The conventions.
const (
	BinaryMethods Methods = 1 << iota
	TextMethods
	JSONMethods
	GobMethods
	EasyJSONMethods
	MsgpMethods
	MsgpackMethods
	MsgpackCoderMethods
	CBORMethods
	BSONMethods

	// StandardMethods can carry an opaque value in any format.
	StandardMethods = BinaryMethods | TextMethods | JSONMethods | GobMethods
)

// A Convention is a pair of methods with which a type marshals itself.
type Convention struct {
	Methods            Methods
	Marshal, Unmarshal string
}

// Conventions lists every convention, the best for carrying bytes first.
func Conventions() []Convention {
	return []Convention{
		{BinaryMethods, "MarshalBinary", "UnmarshalBinary"},
		{TextMethods, "MarshalText", "UnmarshalText"},
		{JSONMethods, "MarshalJSON", "UnmarshalJSON"},
		{GobMethods, "GobEncode", "GobDecode"},
		{EasyJSONMethods, "MarshalEasyJSON", "UnmarshalEasyJSON"},
		{MsgpMethods, "MarshalMsg", "UnmarshalMsg"},
		{MsgpackMethods, "MarshalMsgpack", "UnmarshalMsgpack"},
		{MsgpackCoderMethods, "EncodeMsgpack", "DecodeMsgpack"},
		{CBORMethods, "MarshalCBOR", "UnmarshalCBOR"},
		{BSONMethods, "MarshalBSON", "UnmarshalBSON"},
	}
}

// Has reports whether m includes any of some.
func (m Methods) Has(some Methods) bool { return m&some != 0 }

// Preferred returns the convention that a library which knows all of m would use:
// its own before a standard one, and JSON before text.
func (m Methods) Preferred() Convention {
	for _, some := range []Methods{m &^ StandardMethods, m & (JSONMethods | GobMethods)} {
		if some != 0 {
			return some.Best()
		}
	}
	return m.Best()
}

// Best returns the first of m's conventions.
func (m Methods) Best() Convention {
	for _, c := range Conventions() {
		if m.Has(c.Methods) {
			return c
		}
	}
	return Convention{}
}
