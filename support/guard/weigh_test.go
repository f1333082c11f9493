package guard_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	mongo "go.mongodb.org/mongo-driver/v2/bson"

	"serbench/support/adapter/bson"
	"serbench/support/adapter/cborsafe"
	"serbench/support/adapter/gob"
	"serbench/support/adapter/json"
	"serbench/support/adapter/msgpacksafe"
	"serbench/support/guard/bsonguard"
	"serbench/support/guard/cborguard"
	"serbench/support/guard/gobguard"
	"serbench/support/guard/jsonguard"
	"serbench/support/guard/memory"
	"serbench/support/guard/msgpackguard"
	"serbench/support/guard/protoguard"
)

type large struct {
	N int `json:",omitempty" msgpack:",omitempty" bson:",omitempty"`
	_ [680]byte
}

type crate struct {
	Large   []large
	ByName  map[string][]large
	Numbers []int8
	At      time.Time
	Extra   any
}

// The same number of values is cheap in one field, and too much in another.
func TestDataIsWeighedByItsField(t *testing.T) {
	const n = 100_000
	scale := memory.NewScale(reflect.TypeFor[crate](), "json", "bson")
	for name, format := range map[string]struct {
		marshal func(*crate) ([]byte, error)
		weigh   memory.Weigher
	}{
		"json":    {json.Marshal[crate], jsonguard.Weigh},
		"msgpack": {msgpacksafe.Marshal[crate], msgpackguard.Weigh},
		"cbor":    {cborsafe.Marshal[crate], cborguard.Weigh},
		"bson":    {bson.Marshal[crate], bsonguard.Weigh},
		"gob":     {gob.Marshal[crate], gobguard.Weigh},
	} {
		for v, want := range map[*crate]error{
			{Numbers: make([]int8, n)}:                                nil,
			{Large: make([]large, n)}:                                 memory.ErrBudget,
			{ByName: map[string][]large{"Numbers": make([]large, n)}}: memory.ErrBudget,
		} {
			data, err := format.marshal(v)
			if err != nil {
				t.Fatal(err)
			}
			if got := memory.Check(data, 100, memory.Allowance, scale.Record, format.weigh); !errors.Is(got, want) {
				t.Errorf("%s, %d bytes: got %v, want %v", name, len(data), got, want)
			}
		}
	}
	for name, data := range map[string]string{
		"slow numbers":  `{"Extra":[` + strings.Repeat("5e-324,", n) + "0]}",
		"a long key":    `{"` + strings.Repeat("\xff", 16<<20) + `":1}`,
		"a long time":   `{"At":"` + strings.Repeat("1", 16<<20) + `"}`,
		"invalid UTF-8": `{"Extra":"` + strings.Repeat("\xff", 16<<20) + `"}`,
		"":              `{"Extra":["` + strings.Repeat("é", 8<<20) + `",` + strings.Repeat("-0.30000000000000004,", n) + "0]}",
	} {
		if got := memory.Check([]byte(data), 100, memory.Allowance, scale.Record, jsonguard.Weigh); (got == nil) != (name == "") {
			t.Errorf("%s: got %v", name, got)
		}
	}
	for _, key := range []string{"LARGE", `\u004carge`} { // which encoding/json takes for the field
		data := `{"` + key + `":[` + strings.Repeat("0,", n) + "0]}"
		if got := memory.Check([]byte(data), 100, memory.Allowance, scale.Record, jsonguard.Weigh); !errors.Is(got, memory.ErrBudget) {
			t.Errorf("%s: got %v", key, got)
		}
	}
}

// google.golang.org/protobuf copies a packed list for each part that it comes in.
func TestAListInManyPartsIsChargedForItsCopies(t *testing.T) {
	const n = 100_000
	list := []protoguard.Weight{{Packed: []uint64{1}, Holds: map[uint64]int{2: 0, 3: 0}, Single: []uint64{2}}}
	scale := memory.NewScale(reflect.TypeFor[[]int64]()).Recopying()
	for part, want := range map[string]error{
		"0a0101":     memory.ErrBudget, // a part of the list
		"12030a0101": memory.ErrBudget, // a part of a message that holds it
		"1a030a0101": nil,              // an element of a list of such messages
		"0801":       nil,              // a number that is not packed
	} {
		data := bytes.Repeat(unhex(part), n)
		got := memory.Check(data, len(data), memory.Allowance, scale.Record, func(data []byte, _ *memory.Place, b *memory.Budget) error {
			return protoguard.Weigh(data, list, 0, b)
		})
		if !errors.Is(got, want) {
			t.Errorf("%s: got %v, want %v", part, got, want)
		}
	}
}

func unhex(text string) []byte {
	data, _ := hex.DecodeString(text)
	return data
}

func TestGuardsAcceptRareValidData(t *testing.T) {
	withGroup := unhex("0a01784b08014c")
	if err := protoguard.Check(withGroup, []protoguard.Message{{}}, 0); err != nil {
		t.Errorf("a group: %v", err)
	}
	if err := protoguard.Check(withGroup[:len(withGroup)-1], []protoguard.Message{{}}, 0); err == nil {
		t.Error("a group without an end is accepted")
	}
	data, err := mongo.Marshal(mongo.D{
		{Key: "pointer", Value: mongo.DBPointer{DB: "db"}},
		{Key: "code", Value: mongo.CodeWithScope{Code: "f()", Scope: mongo.D{{Key: "x", Value: 1}}}},
	})
	if err = errors.Join(err, bsonguard.Check(data)); err != nil {
		t.Errorf("deprecated types: %v", err)
	}
}

func TestMsgpackStaysOutOfAnExtension(t *testing.T) {
	var doc struct{ Meta map[string]any }
	if err := msgpacksafe.Unmarshal(unhex("81a44d657461c7080081a16bddffffffff"), &doc); !errors.Is(err, msgpackguard.ErrExtension) {
		t.Errorf("got %v", err)
	}
}

// hiddenInInterface returns a gob whose interface claims to be empty. A decoder that skips it goes on
// inside it, where a map claims 2^28 entries.
func hiddenInInterface(tb testing.TB) []byte {
	type written struct {
		Gone   any
		Counts map[string]int
	}
	inside := slices.Concat([]byte{1, 0xfc}, binary.BigEndian.AppendUint32(nil, 1<<28))
	data, err := gob.Marshal(&written{Gone: inside})
	at := bytes.Index(data, inside)
	if err != nil || at < 0 {
		tb.Fatal(err)
	}
	data[at-3] = 2 // the length of the interface's value now ends before its bytes
	return data
}

func TestGobIsCheckedAsItWillBeRead(t *testing.T) {
	type current struct{ Counts map[string]int }
	type unchanged struct {
		Gone   any
		Counts map[string]int
	}
	if err := gobguard.Check[current](hiddenInInterface(t)); err == nil {
		t.Error("a false length is accepted behind an interface that is skipped")
	}
	if err := gobguard.Check[unchanged](hiddenInInterface(t)); err != nil {
		t.Errorf("where the interface is read: %v", err)
	}
}
