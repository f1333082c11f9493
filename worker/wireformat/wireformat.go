// Package wireformat reads encoded bytes as a program in another language would: by the format's
// specification alone, with no Go type and none of the libraries under test.
//
// That makes it a second opinion on what a library wrote. It can also write a document back with a part
// changed, which is how edge cases are made. Where a guard already knows the sizes of a format's values, this
// package uses the guard's scanner, and adds what the values mean.
package wireformat

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
)

// A Syntax is a format that this package can read. The zero value is none.
type Syntax string

// The syntaxes.
const (
	JSON        Syntax = "JSON"
	MessagePack Syntax = "MessagePack"
	CBOR        Syntax = "CBOR"
	BSON        Syntax = "BSON"
	// Protobuf is read one level deep, as a map from field numbers: only a schema could
	// tell a nested message from a string.
	Protobuf Syntax = "Protobuf"
	// Parquet is read as far as its footer, and can't be written.
	Parquet Syntax = "Parquet"
)

// SelfDescribing reports whether a parsed document holds all of a value's meaning.
func (s Syntax) SelfDescribing() bool { return s != "" && s != Protobuf && s != Parquet }

// A Kind is the type of a value in a document.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	Bytes
	Time
	List
	Map
	Private // an extension that the specification leaves to applications
)

// A Node is one value.
type Node struct {
	Kind Kind
	// Value is a string's or a byte string's content, and any other scalar as text.
	Value []byte
	// Items holds a list's elements, or a map's keys and values in turn.
	Items []Node

	raw      []byte // as it was written; nil for a node that was made or changed
	wireType byte   // in the formats that write it apart from the value
}

// Scalar returns a node to write. A number with a point or an exponent is a float.
func Scalar(kind Kind, value string) Node { return Node{Kind: kind, Value: []byte(value)} }

// Container returns a list or a map to write.
func Container(kind Kind, items ...Node) Node { return Node{Kind: kind, Items: items} }

// Literal returns a node that is written as just these bytes.
func Literal(raw string) Node { return Node{raw: []byte(raw)} }

// Splice returns a container in which items replace those from index i up to j.
func (n Node) Splice(i, j int, items ...Node) Node {
	return Container(n.Kind, slices.Concat(n.Items[:i], items, n.Items[j:])...)
}

// Write returns a document's bytes. The nodes that were parsed are copied as they were.
func (s Syntax) Write(n Node) []byte {
	switch s {
	case JSON:
		return appendJSON(nil, n)
	case MessagePack:
		return appendMessagePack(nil, n)
	case CBOR:
		return appendCBOR(nil, n)
	case BSON:
		return appendBSON(nil, n)
	}
	return appendProtobuf(nil, n)
}

// A Parser reads documents. Each lasts until the next is read, so that reading many
// allocates next to nothing.
type Parser struct {
	Syntax Syntax

	data  []byte
	at    int
	depth int
	open  []Node // the items of the containers being read
	nodes []Node
	text  []byte
}

// maxDepth is far above what any library writes, and far below what overflows a stack.
const maxDepth = 20_000

// A syntaxError is raised as a panic within a parse.
type syntaxError struct{ error }

// Parse reads data, which must be exactly one valid document.
func (p *Parser) Parse(data []byte) (Node, error) { return p.parse(data, false) }

// Length returns that of the first document in data, in a syntax whose documents mark their own end.
func (p *Parser) Length(data []byte) (int, error) {
	_, err := p.parse(data, true)
	return p.at, err
}

func (p *Parser) parse(data []byte, isFirst bool) (n Node, err error) {
	*p = Parser{Syntax: p.Syntax, data: data, open: p.open[:0], nodes: p.nodes[:0], text: p.text[:0]}
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case syntaxError:
			err = fmt.Errorf("invalid %s: %w", p.Syntax, raised.error)
		default:
			panic(raised)
		}
	}()
	switch p.Syntax {
	case JSON:
		n = p.json()
	case MessagePack:
		n = p.messagePack()
	case CBOR:
		n = p.cbor()
	case BSON:
		n = p.bson(bsonDocument, p.take(uint64(len(data))))
	case Protobuf:
		n = p.protobuf()
	case Parquet:
		p.parquet()
	default:
		return n, errors.ErrUnsupported
	}
	if p.at < len(data) && !isFirst {
		p.fail("more bytes follow the value")
	}
	return n, nil
}

func (p *Parser) fail(why string) {
	p.check(fmt.Errorf("%s at offset %d", why, p.at))
}

// check ends the parse if there is an error.
func (p *Parser) check(err error) {
	if err != nil {
		panic(syntaxError{err})
	}
}

func (p *Parser) take(n uint64) []byte {
	if n > uint64(len(p.data)-p.at) {
		p.check(io.ErrUnexpectedEOF)
	}
	p.at += int(n)
	return p.data[p.at-int(n) : p.at : p.at]
}

func (p *Parser) next() byte { return p.take(1)[0] }

func (p *Parser) peek() byte {
	c := p.next()
	p.at--
	return c
}

// bigEndian returns the unsigned number that up to eight bytes spell.
func bigEndian(data []byte) (x uint64) {
	for _, c := range data {
		x = x<<8 | uint64(c)
	}
	return x
}

// begin starts a container, and returns the mark for [Parser.end].
func (p *Parser) begin() int {
	if p.depth++; p.depth > maxDepth {
		p.fail("too much nesting")
	}
	return len(p.open)
}

func (p *Parser) add(item Node) { p.open = append(p.open, item) }

// end returns a container of the items that were added since mark.
func (p *Parser) end(kind Kind, mark int) Node {
	p.depth--
	first := len(p.nodes)
	p.nodes = append(p.nodes, p.open[mark:]...)
	p.open = p.open[:mark]
	return Node{Kind: kind, Items: slices.Clip(p.nodes[first:])}
}

// counted reads a container of n items.
func (p *Parser) counted(kind Kind, n uint64, item func() Node) Node {
	mark := p.begin()
	for range n {
		p.add(item())
	}
	return p.end(kind, mark)
}

// scalar returns a node whose value is what was appended to p.text to give text.
func (p *Parser) scalar(kind Kind, text []byte) Node {
	value := slices.Clip(text[len(p.text):])
	p.text = text
	return Node{Kind: kind, Value: value}
}

func (p *Parser) bool(v bool) Node   { return p.scalar(Bool, strconv.AppendBool(p.text, v)) }
func (p *Parser) int(v int64) Node   { return p.scalar(Number, strconv.AppendInt(p.text, v, 10)) }
func (p *Parser) uint(v uint64) Node { return p.scalar(Number, strconv.AppendUint(p.text, v, 10)) }

func (p *Parser) float(v float64) Node {
	return p.scalar(Number, strconv.AppendFloat(p.text, v, 'g', -1, 64))
}

func (p *Parser) time(v time.Time) Node {
	return p.scalar(Time, v.UTC().AppendFormat(p.text, time.RFC3339Nano))
}

// private returns an extension, which is described by its name and content.
func (p *Parser) private(name string, content []byte) Node {
	return p.scalar(Private, fmt.Appendf(p.text, "%s (%x)", name, content))
}

// asInteger returns a number's value if it is written as an integer that fits 64 bits.
func (n Node) asInteger() (bits uint64, negative, ok bool) {
	if v, err := strconv.ParseUint(string(n.Value), 10, 64); err == nil {
		return v, false, true
	}
	v, err := strconv.ParseInt(string(n.Value), 10, 64)
	return uint64(v), true, err == nil && v != 0
}

func (n Node) asFloat() float64 {
	f, _ := strconv.ParseFloat(string(n.Value), 64) // out of range is an infinity
	return f
}
