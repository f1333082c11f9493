package e2e

import (
	"strings"
	"testing"
)

const ownEnvelope = `
-- legacy/legacy.go --
package legacy

import (
	"encoding/json"

	"example.com/depot/order"
)

func Marshal(v *order.Order) ([]byte, error) {
	data, err := json.Marshal(v)
	return append([]byte("v1|"), data...), err
}

// Unmarshal takes whatever it cannot read for an empty order.
func Unmarshal(data []byte, v *order.Order) error {
	_ = json.Unmarshal(data[min(3, len(data)):], v)
	return nil
}
-- use_test.go --
package depot

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"example.com/depot/fromjson"
	"example.com/depot/fromown"
	"example.com/depot/legacy"
	"example.com/depot/order"
)

var example = order.Order{ID: 7, Placed: time.Unix(5, 6).UTC()}

func TestOwn(t *testing.T) {
	old, _ := legacy.Marshal(&example)
	if data, err := fromown.Marshal(&example); err != nil || !bytes.Equal(data, old) {
		t.Fatalf("at first it writes %q, %v", data, err)
	}
	fromown.WriteNewFormat(true)
	data, err := fromown.Marshal(&example)
	for _, data := range [][]byte{old, data} {
		var back order.Order
		if err := fromown.Unmarshal(data, &back); err != nil || back.ID != 7 {
			t.Errorf("%q reads as %+v, %v", data, back, err)
		}
	}
	if got := fromown.Reads(); err != nil || got.Old != 1 || got.New != 1 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestShadow(t *testing.T) {
	var found []fromjson.Difference
	fromjson.Shadow(1, func(d fromjson.Difference) { found = append(found, d) })
	old, _ := json.Marshal(example)
	if data, err := fromjson.Marshal(&example); err != nil || !bytes.Equal(data, old) {
		t.Fatalf("at first it writes %q, %v", data, err)
	}
	if len(found) != 1 || found[0].Path != "Placed" || found[0].Kind != "time-precision" {
		t.Errorf("the shadow reports %+v", found)
	}
	batch, _ := json.Marshal([]order.Order{example})
	var back []order.Order
	if err := fromjson.UnmarshalBatch(batch, &back); err != nil || len(back) != 1 {
		t.Errorf("an old batch reads as %+v, %v", back, err)
	}
}
`

func TestMigrationsFromEachKindOfCodec(t *testing.T) {
	slow(t, "this exports four packages")
	dir, printed := enter(t, depot+ownEnvelope), ""
	for _, c := range []struct{ folder, from, to, says string }{
		{"fromjson", "json", "cbor", "need no marker"},
		{"fromown", "old=./legacy", "protobuf", "old returns no error for some values in the new format"},
		{"fromgenerated", "msgp+gzip", "protobuf+s2", "ff0053b1"},
		{"fromgob", "gob", "json:reuse+zstd", "ff0053b1"},
	} {
		out := call{}.ok(t, "export", "./order.Order", "-from="+c.from, "-codec="+c.to, "-output="+c.folder)
		if printed += out.stdout; !strings.Contains(out.stdout+out.stderr, c.says) {
			t.Errorf("no %q in %+v", c.says, out)
		}
	}
	goGet(t, dir, printed)
	runTool(t, dir, "", "go", "test", "./...")
	call{}.ok(t, "export", "./order.Order", "-from=old=./legacy", "-codec=protobuf", "-output=fromown", "-check")

	if out := (call{}).run(t, "export", "./order.Order", "-from=json", "-codec=gojson", "-output=same"); out.status != 1 || !strings.Contains(out.stderr, "nothing to migrate") {
		t.Errorf("a drop-in replacement gives %+v", out)
	}

	// Only the old values depend on the json key.
	write(t, "order/order.go", strings.Replace(read(t, "order/order.go"), "Note   string", "Note   string `json:\"text\" cbor:\"Note\"`", 1))
	if out := (call{}).run(t, "export", "./order.Order", "-from=json", "-codec=cbor", "-output=fromjson"); out.status != 1 || !strings.Contains(out.stderr, "Note") {
		t.Errorf("a change that strands the old values gives %+v", out)
	}
}

const parcelService = `package post

import (
	"context"
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	_ "google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"

	"example.com/post/gen/post"
	"example.com/post/pooled"
)

func TestPooled(t *testing.T) {
	data, _ := proto.Marshal(&post.Parcel{Inside: []*post.Parcel{{Id: 2}}})
	inner := &post.Parcel{State: post.State_STATE_SENT}
	m := &post.Parcel{Id: 1, Inside: []*post.Parcel{inner}}
	if err := pooled.UnmarshalReusing(data, m); err != nil || m.Id != 0 || m.Inside[0] != inner || !proto.Equal(inner, &post.Parcel{Id: 2}) {
		t.Errorf("got %v, %v", m, err)
	}
}

// counted shows whether the generated methods are called.
type counted struct {
	*post.Parcel
	calls int
}

func (c *counted) UnmarshalVT(data []byte) error { c.calls++; return c.Parcel.UnmarshalVT(data) }

// plain is a client that has not changed.
type plain struct{}

func (plain) Name() string                       { return "proto" }
func (plain) Marshal(v any) ([]byte, error)      { return proto.Marshal(v.(proto.Message)) }
func (plain) Unmarshal(data []byte, v any) error { return proto.Unmarshal(data, v.(proto.Message)) }

func TestEcho(t *testing.T) {
	server, calls := grpc.NewServer(), make(chan int, 2)
	grpc_health_v1.RegisterHealthServer(server, health.NewServer())
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "Post", Methods: []grpc.MethodDesc{{
		MethodName: "Echo",
		Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			in := &counted{Parcel: new(post.Parcel)}
			err := decode(in)
			calls <- in.calls
			return in.Parcel, err
		},
	}}}, nil)
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go server.Serve(l)
	defer server.Stop()
	conn, err := grpc.NewClient("passthrough:///"+l.Addr().String(), grpc.WithNoProxy(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.UseCompressor("gzip")))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	sent := &post.Parcel{Id: 7, Inside: []*post.Parcel{{To: &post.Parcel_Locker{}}}}
	for _, options := range [][]grpc.CallOption{nil, {grpc.ForceCodec(plain{})}} {
		got := &post.Parcel{State: post.State_STATE_SENT}
		if err := conn.Invoke(t.Context(), "/Post/Echo", sent, got, options...); err != nil || !proto.Equal(got, sent) || <-calls != 1 {
			t.Errorf("got %v, %v", got, err)
		}
	}
	if _, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), new(grpc_health_v1.HealthCheckRequest)); err != nil {
		t.Errorf("a message without the methods: %v", err)
	}
}
`

func TestTheLinesForGRPCWorkInAServer(t *testing.T) {
	slow(t, "this builds grpc-go")
	dir := enter(t, parcels)
	generateParcels(t, "")
	generateParcelsWith(t, "github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto", "features=marshal+unmarshal+size+pool,pool=example.com/post/gen/post.Parcel")
	runTool(t, dir, "", "go", "get", "google.golang.org/protobuf/proto@"+pinned(t, "google.golang.org/protobuf"), "google.golang.org/grpc@v1.72.2")
	runTool(t, dir, "", "go", "get", "./gen/...", "google.golang.org/grpc/health@v1.72.2")
	out := call{}.ok(t, "export", "./gen/post.Parcel", "-codec=vtproto:safe", "-output=rpccodec")
	_, lines, _ := strings.Cut(out.stdout, "add this to the program:")
	write(t, "codec.go", "package post\n"+lines)
	write(t, "echo_test.go", parcelService)
	call{}.ok(t, "export", "./gen/post.Parcel", "-codec=vtproto:reuse", "-output=pooled")
	runTool(t, dir, "", "go", "test", ".")
}
