// Package gated is a user's package for the check of compare -rev. It is copied into a
// repository, where a change makes the marshaling methods of its Code do more work.
package gated

import (
	"encoding/json"
	"fmt"

	"github.com/fxamacker/cbor/v2"
	"github.com/vmihailenco/msgpack/v5"
)

// Work holds how many spare orders each library's method encodes in a thousand calls: json's,
// cbor's and msgpack's.
var Work [3]int

// An Order is a record.
type Order struct {
	ID    int64    `json:"id"`
	Code  Code     `json:"code"`
	Note  string   `json:"note"`
	Lines []Line   `json:"lines"`
	Tags  []string `json:"tags"`
}

// A Line is a part of one.
type Line struct {
	SKU   string  `json:"sku"`
	Count int     `json:"count"`
	Price float64 `json:"price"`
}

// A Code is a digit. Writing it may first encode a spare order, with the same library. Any
// other work would change its share of the time with the load on the host, by a fifth.
type Code uint8

var (
	spares = Orders()[:10]
	owed   int // thousandths of an order
	spared int
	busy   bool
)

// Marshal returns the function of a library, by its index in [Work].
func Marshal(library int) func(any) ([]byte, error) {
	return [...]func(any) ([]byte, error){json.Marshal, cbor.Marshal, msgpack.Marshal}[library]
}

func (c Code) marshal(library int, zero byte) (_ []byte, err error) {
	if !busy {
		busy = true
		for owed += Work[library]; owed >= 1000; owed -= 1000 {
			spared++
			_, err = Marshal(library)(&spares[spared%len(spares)])
		}
		busy = false
	}
	return []byte{zero + byte(c)}, err
}

// MarshalJSON is for encoding/json.
func (c Code) MarshalJSON() ([]byte, error) { return (c % 10).marshal(0, '0') }

// MarshalCBOR is for cbor.
func (c Code) MarshalCBOR() ([]byte, error) { return (c % 10).marshal(1, 0) }

// MarshalMsgpack is for msgpack.
func (c Code) MarshalMsgpack() ([]byte, error) { return (c % 10).marshal(2, 0) }

// Orders returns the records.
func Orders() []Order {
	orders := make([]Order, 500)
	for i := range orders {
		orders[i] = Order{ID: int64(i) * 7919, Code: Code(i % 10), Note: fmt.Sprint("deliver to gate ", i), Tags: []string{"web", "gift"}}
		for n := range 2 + i%5 {
			orders[i].Lines = append(orders[i].Lines, Line{fmt.Sprint("SKU-", i*31+n), n + 1, float64(i+n) / 4})
		}
	}
	return orders
}
