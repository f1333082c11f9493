package calls

import (
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"

	"serbench/internal/catalog"
)

// In this module, a comment that starts with "want" says what is found on its line.
const shop = `
-- go.mod --
module shop
go 1.22
require github.com/gin-gonic/gin v1.0.0
replace github.com/gin-gonic/gin => ./gin
-- gin/go.mod --
module github.com/gin-gonic/gin
go 1.22
-- gin/gin.go --
package gin
type H map[string]any
type Context struct{}
func (*Context) JSON(code int, v any) {}
-- shop.go --
package shop

import (
	"encoding/gob"
	"encoding/json"
	"io"
	"reflect"

	"github.com/gin-gonic/gin"
)

type (
	A struct{ N int }
	B struct{ N int }
	C struct{ N int }
	Shape interface{ area() }
	store interface{ put(v any) }
	disk struct{}
	Reply struct{ Data any }
	request struct{ body any }
)

func (A) area()  {}
func (*B) area() {}

var marshal = json.Marshal

func trailing(r io.Reader, w io.Writer) bool {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(true)
	enc.Encode(A{}) // want json A encoding Encoder
	dec := json.NewDecoder(r)
	dec.Decode(new(A)) // want json A decoding Decoder
	return dec.More()
}

func kept(dec *json.Decoder) bool {
	dec.Decode(new(A)) // want More
	return dec.More()
}

func looping(r io.Reader) {
	for dec := json.NewDecoder(r); dec.More(); {
		dec.Decode(new(A)) // want json A decoding Decoder More
	}
}

func direct(r io.Reader, w io.Writer, c *gin.Context, s Shape) {
	json.Marshal([]A{}) // want json []A encoding
	dec := json.NewDecoder(r)
	dec.UseNumber()
	dec.Decode(new(map[string]any)) // want json map[string]any decoding Decoder UseNumber
	gob.NewEncoder(w).Encode(&B{})  // want gob B encoding Encoder
	marshal(C{})                    // want json C encoding
	c.JSON(200, gin.H{"a": A{}})    // want json A encoding; json H encoding
	json.Marshal(s)                 // want json A encoding; json B encoding
	json.Marshal(Reply{Data: B{}})  // want json B encoding; json Reply encoding
	for _, v := range []any{C{}} {
		json.Marshal(v) // want json C encoding
	}
	var local struct{ X int }
	json.Unmarshal(nil, &local) // want json struct{X int} decoding
}

func post(in, out any) {
	send := func() { json.Marshal(in) } // want wrapped
	send()
	json.Unmarshal(nil, out) // want wrapped
}

func get[T any]() (v T) {
	json.Unmarshal(nil, &v) // want wrapped
	return v
}

func (disk) put(v any) { json.Marshal(v) } // want wrapped

func (r request) send() { json.Marshal(r.body) } // want json B encoding

func wrapped(s store) {
	post(A{}, &B{}) // want json A encoding; json B decoding
	get[C]()        // want json C decoding filled target
	s.put(C{})      // want json C encoding
	request{B{}}.send()
}

func targets(r io.Reader) {
	defaults := A{N: 1}
	json.Unmarshal(nil, &defaults) // want json A decoding filled target
	var reused B
	for range 2 {
		json.Unmarshal(nil, &reused) // want json B decoding filled target
		var each C
		json.Unmarshal(nil, &each) // want json C decoding
		each.N++
	}
}

type holder struct{ a, other A }

func (h *holder) reset(data []byte) {
	h.a = A{}
	if len(data) == 0 {
		return
	}
	json.Unmarshal(data, &h.a) // want json A decoding
	json.Unmarshal(data, &h.a) // want json A decoding filled target
	h.a = A{}
	json.Unmarshal(data, &h.other) // want json A decoding filled target
}

func Exported(v any) { json.Marshal(v) } // want parameter of Exported

func unknown(t reflect.Type, all map[string]any, use func(func(any) ([]byte, error))) {
	json.Unmarshal(nil, reflect.New(t).Interface()) // want chosen with reflection
	json.Marshal(all["k"])                          // want from a map
	use(json.Marshal)                               // want passed on as a value
}

func isSyntax(err error) bool { _, ok := err.(*json.SyntaxError); return ok }
`

func TestEveryCallIsFoundOrListed(t *testing.T) {
	archive, dir := txtar.Parse([]byte(shop)), t.TempDir()
	files, err := txtar.FS(archive)
	if err != nil || os.CopyFS(dir, files) != nil {
		t.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadSyntax}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal(err)
	}
	found, got := Find(loaded, catalog.All()), map[int]string{}
	for _, c := range found.Calls {
		var uses []string
		for _, u := range c.Uses {
			uses = append(uses, fmt.Sprint(u.Codec, " ", types.TypeString(u.Type, func(*types.Package) string { return "" }), " ", strings.Trim(fmt.Sprint(u.Features), "[]")))
		}
		if got[c.Position.Line] = strings.Join(slices.Sorted(slices.Values(uses)), "; ") + c.Unresolved; c.IsWrapped {
			got[c.Position.Line] += "wrapped"
		}
	}
	for i, line := range strings.Split(string(archive.Files[3].Data), "\n") {
		_, want, _ := strings.Cut(line, "// want ")
		if has := got[i+1]; has != want && (want == "" || strings.HasPrefix(want, "json") || !strings.Contains(has, want)) {
			t.Errorf("%s: got %q", strings.TrimSpace(line), has)
		}
	}
	if _, ok := found.ErrorTests["json.SyntaxError"]; !ok || len(found.ErrorTests) != 1 {
		t.Errorf("the tested errors are %v", found.ErrorTests)
	}
}
