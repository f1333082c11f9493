// Package shapes has a value for every shape of the type model.
package shapes

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"example.com/shapes/internal/secret"
	"example.com/shapes/other"
)

type (
	Color   string
	Level   int8
	Ratio   float32
	Flag    bool
	Blob    []byte
	Tags    []string
	Counts  map[string]int
	Pair    [2]int
	Tree    map[string]Tree
	Ref     *Item
	Stamp   time.Time
	Dynamic any
	Suit    int
	Octet   uint8
	grade   uint16
	part    struct{ N int }
	base    struct{ Inherited string }
)

func (s Suit) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "suit-%d", int(s)), nil }

func (s *Suit) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "suit-%d", (*int)(s))
	return err
}

type Item struct {
	Name string
	N    int
}

type page[T any] struct {
	Items []T
	Next  *T
}

type (
	Numbers struct {
		B   bool
		I   int
		I8  int8
		I16 int16
		I32 int32
		I64 int64
		U   uint
		U8  uint8
		U16 uint16
		U32 uint32
		U64 uint64
		F32 float32
		F64 float64
		R   rune
	}
	Text struct {
		S string
		B []byte
	}
	NamedScalars struct {
		Color   Color
		Level   Level
		Ratio   Ratio
		Flag    Flag
		Blob    Blob
		Wait    time.Duration
		Colors  []Color
		Maybe   *Level
		ByName  map[string]Color
		Waiting *time.Duration
	}
	NamedCollections struct {
		Tags   Tags
		Counts Counts
		Pair   Pair
		Many   []Tags
		Maybe  *Tags
	}
	NamedPointer struct{ V Ref }
	NamedTime    struct{ V Stamp }
	NamedAny     struct{ V Dynamic }
	NamedBytes   struct{ V []Octet }
	Enum         struct {
		One  Suit
		Many []Suit
	}
	Times struct {
		At     time.Time
		Maybe  *time.Time
		Many   []time.Time
		ByName map[string]time.Time
	}
	Pointers struct {
		B *bool
		I *int
		F *float64
		S *string
		T *Item
	}
	PointersToCollections struct {
		List  *[]int
		Map   *map[string]string
		Bytes *[]byte
		Twice **int
	}
	Lists struct {
		B []bool
		I []int
		W []int16
		F []float32
		S []string
		Y [][]byte
		T []Item
		P []*Item
	}
	NilElements struct {
		Structs []*Item
		Ints    []*int
		Strings []*string
		ByName  map[string]*Item
	}
	Nested struct {
		Cube     [][][]float64
		Rows     []map[string]int
		Groups   map[string][]string
		Table    map[string]map[string]Item
		Pointers [][]*Item
	}
	Arrays struct {
		Ints    [3]int
		Bytes   [4]byte
		Strings [2]string
		Items   [2]Item
		Grid    [2][2]int8
		Many    [][2]byte
	}
	Maps struct {
		S map[string]string
		I map[string]int64
		T map[string]Item
		P map[string]*Item
		B map[string][]byte
	}
	IntKeys struct {
		I map[int]string
		U map[uint8]Item
	}
	NamedKeys struct {
		C map[Color]int
		L map[Level]string
	}
	TextKeys struct {
		S map[Suit]int
		A map[netip.Addr]string
	}
	OddKeys struct {
		B map[bool]int
		F map[float64]string
		T map[Item]int
	}
	Anys struct {
		One  any
		Many []any
		Map  map[string]any
	}
	Node struct {
		Name     string
		Next     *Node
		Children []Node
		ByName   map[string]*Node
	}
	RecursiveMap struct{ V Tree }
	Ping         struct{ Pongs []Pong }
	Pong         struct {
		N    int
		Ping *Ping
	}
	Embedded struct {
		Item
		Extra string
	}
	EmbeddedPointer struct {
		*Item
		Extra string
	}
	EmbeddedUnexported struct {
		base
		Extra string
	}
	Shadowing struct {
		base
		Inherited int `json:"own"`
	}
	Link      struct{ V *url.URL }
	Anonymous struct {
		One struct {
			A int `json:"a"`
		}
		Many []struct{ B string }
	}
	Empty struct {
		N    int
		None struct{}
		Set  map[string]struct{}
	}
	Generic struct {
		Ints  page[int]
		Items page[other.Item]
	}
	Private struct {
		Grade grade
		Parts []part
		Note  *secret.Note
		Path  other.Path
	}
	Clash struct {
		Mine       Item
		Theirs     other.Item
		ID, Id     int
		String     string
		Reset      bool
		GetID      int
		Size       int
		Tags       []string
		TagsLength int
		Größe      int
		X名前        string
	}
	Tagged struct {
		Renamed string `json:"other name" msgpack:"o" msg:"o" bson:"o"`
		Omitted int    `json:",omitempty"`
		Quoted  int64  `json:"quoted,string"`
		Skipped string `json:"-"`
		mu      sync.Mutex
	}
	Decimals struct {
		One   decimal.Decimal
		Maybe *decimal.Decimal
		Many  []decimal.Decimal
		ByKey map[string]decimal.Decimal
	}
	UUIDs struct {
		One  uuid.UUID
		Many []uuid.UUID
	}
	BigInts struct {
		One   big.Int
		Maybe *big.Int
	}
	Addresses  struct{ V netip.Addr }
	Raw        struct{ V json.RawMessage }
	LongNumber struct{ V json.Number }
	WithFunc   struct {
		N int
		F func()
	}
	WithInterface struct{ V fmt.Stringer }
	WithComplex   struct{ V complex128 }
)
