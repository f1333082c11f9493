package wireformat

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// This file follows RFC 8259. Invalid UTF-8 is passed on, so that its place can be named.

func (p *Parser) json() (n Node) {
	p.space()
	start := p.at
	switch c := p.peek(); {
	case c == '{':
		n = p.jsonContainer(Map, '}')
	case c == '[':
		n = p.jsonContainer(List, ']')
	case c == '"':
		n = p.jsonString()
	case c == '-' || isDigit(c):
		n = p.jsonNumber()
	case p.skip("true") || p.skip("false"):
		n = Node{Kind: Bool, Value: p.data[start:p.at]}
	case !p.skip("null"):
		p.fail(fmt.Sprintf("unexpected character %q", c))
	}
	n.raw = p.data[start:p.at]
	p.space()
	return n
}

func (p *Parser) space() {
	for p.at < len(p.data) && p.data[p.at] <= ' ' && strings.IndexByte(" \t\r\n", p.data[p.at]) >= 0 {
		p.at++
	}
}

// skip passes over text if it is next.
func (p *Parser) skip(text string) bool {
	end := p.at + len(text)
	if end > len(p.data) || string(p.data[p.at:end]) != text {
		return false
	}
	p.at = end
	return true
}

func (p *Parser) expect(c byte) {
	if p.peek() != c {
		p.fail(fmt.Sprintf("%q is missing", c))
	}
	p.at++
}

func (p *Parser) jsonContainer(kind Kind, closing byte) Node {
	p.at++
	p.space()
	mark := p.begin()
	for p.peek() != closing {
		if len(p.open) > mark {
			p.expect(',')
		}
		item := p.json()
		if kind == Map {
			if item.Kind != String {
				p.fail("a key is not a string")
			}
			p.add(item)
			p.expect(':')
			item = p.json()
		}
		p.add(item)
	}
	p.at++
	return p.end(kind, mark)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *Parser) digits() {
	start := p.at
	for p.at < len(p.data) && isDigit(p.data[p.at]) {
		p.at++
	}
	if p.at == start {
		p.fail("a digit is missing")
	}
}

func (p *Parser) jsonNumber() Node {
	start := p.at
	p.skip("-")
	if !p.skip("0") {
		p.digits()
	}
	if p.skip(".") {
		p.digits()
	}
	if p.skip("e") || p.skip("E") {
		_ = p.skip("+") || p.skip("-")
		p.digits()
	}
	return Node{Kind: Number, Value: p.data[start:p.at]}
}

func (p *Parser) jsonString() Node {
	p.at++
	rest, plain := p.data[p.at:], 0
	for plain < len(rest) && rest[plain] >= ' ' && rest[plain] != '"' && rest[plain] != '\\' {
		plain++
	}
	p.at += plain
	if p.skip(`"`) {
		return Node{Kind: String, Value: rest[:plain]}
	}

	text := p.text
	text = append(text, rest[:plain]...)
	for !p.skip(`"`) {
		switch c := p.peek(); {
		case c < ' ':
			p.fail("a control character is not escaped")
		case c == '\\':
			text = utf8.AppendRune(text, p.jsonEscape())
		default:
			text = append(text, p.next())
		}
	}
	return p.scalar(String, text)
}

func (p *Parser) jsonEscape() rune {
	if !p.skip(`\u`) {
		escape := p.take(2)
		i := strings.IndexByte(`"\/bfnrt`, escape[1])
		if i < 0 {
			p.at -= len(escape)
			p.fail("invalid escape")
		}
		return rune("\"\\/\b\f\n\r\t"[i])
	}
	r := p.hex4()
	if !utf16.IsSurrogate(r) {
		return r
	}
	if p.skip(`\u`) {
		if pair := utf16.DecodeRune(r, p.hex4()); pair != utf8.RuneError {
			return pair
		}
	}
	p.fail("half of a surrogate pair is missing")
	return 0
}

func (p *Parser) hex4() rune {
	r, err := strconv.ParseUint(string(p.take(4)), 16, 16)
	if err != nil {
		p.fail(`\u needs four hexadecimal digits`)
	}
	return rune(r)
}

func appendJSON(b []byte, n Node) []byte {
	if n.raw != nil {
		return append(b, n.raw...)
	}
	switch n.Kind {
	case Null:
		return append(b, "null"...)
	case String:
		b = append(b, '"')
		for _, c := range n.Value {
			if c < ' ' || c == '"' || c == '\\' {
				b = fmt.Appendf(b, `\u%04x`, c)
			} else {
				b = append(b, c)
			}
		}
		return append(b, '"')
	case List:
		return append(appendJSONItems(append(b, '['), n), ']')
	case Map:
		return append(appendJSONItems(append(b, '{'), n), '}')
	}
	return append(b, n.Value...)
}

func appendJSONItems(b []byte, n Node) []byte {
	for i, item := range n.Items {
		switch {
		case n.Kind == Map && i%2 == 1:
			b = append(b, ':')
		case i > 0:
			b = append(b, ',')
		}
		b = appendJSON(b, item)
	}
	return b
}
