package protoc_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"

	"serbench/internal/protoc"
)

func enter(t *testing.T, files map[string]string) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func TestImportsAndMistakes(t *testing.T) {
	enter(t, map[string]string{
		"api/shop/order.proto": `syntax = "proto3"; import "shop/line.proto"; import "money.proto"; message Order { Line line = 1; Money total = 2; }`,
		"api/shop/line.proto":  `syntax = "proto2"; import "google/protobuf/duration.proto"; message Line { required google.protobuf.Duration n = 1; }`,
		"other/money.proto":    `edition = "2023"; message Money { int64 cents = 1; }`,
		"api/bad.proto":        "syntax = \"proto3\";\nmessage A {\n  string a = ;\n}",
		"api/user.proto":       `syntax = "proto3"; import "bad.proto";`,
	})
	for _, c := range []struct {
		file string
		dirs []string
		want string
	}{
		{"api/shop/order.proto", []string{"other"}, ""},
		{"shop/order.proto", []string{"api", "other"}, ""},
		{"api/shop/order.proto", nil, `order.proto:1:53: cannot find "money.proto"; name the folder that it is below with -proto-path`},
		{"api/user.proto", nil, "bad.proto:3:14: syntax error"},
		{"absent.proto", nil, "absent.proto: file does not exist"},
		{"api/bad.proto", []string{"nowhere"}, "nowhere is not a folder"},
	} {
		source, err := protoc.Compile(t.Context(), c.file, c.dirs)
		if c.want == "" && (err != nil || len(source.All) != 4) || c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s in %q: %v, want %s", c.file, c.dirs, err, c.want)
		}
	}
}

func TestEdition2024(t *testing.T) {
	enter(t, map[string]string{"a.proto": "edition = \"2024\";\noption features.enforce_naming_style = STYLE_LEGACY;\nexport message A { local enum E { E_NONE = 0; } E local = 1; }"})
	source, err := protoc.Compile(t.Context(), "a.proto", nil)
	if err != nil {
		t.Fatal(err)
	}
	if f := source.All[0]; f.GetEdition() != descriptorpb.Edition_EDITION_2024 || f.GetMessageType()[0].GetField()[0].GetName() != "local" {
		t.Errorf("got %v", f)
	}
}

func TestGoNamesAreTheGenerators(t *testing.T) {
	file, err := protoc.CompileText("a.proto", `syntax = "proto3"; package a.b; option go_package = "example.com/a";
		message Foo { message Bar {} message baz_qux {} message _x {} } message FooBar {} message _low {} message v2beta_x {} message HTTP_Get {}`)
	if err != nil {
		t.Fatal(err)
	}
	plugin, err := protogen.Options{}.New(&pluginpb.CodeGeneratorRequest{ProtoFile: protoc.WithImports(file)})
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(plugin.Files[0].Messages, plugin.Files[0].Messages[0].Messages)
	for _, m := range all {
		if got := protoc.GoName(m.Desc); got != m.GoIdent.GoName {
			t.Errorf("%s is %s, not %s", m.Desc.FullName(), m.GoIdent.GoName, got)
		}
	}
}

func TestEdition2024Features(t *testing.T) {
	enter(t, map[string]string{"a.proto": `edition = "2024";
		import "google/protobuf/go_features.proto";
		option features.(pb.go).strip_enum_prefix = STRIP_ENUM_PREFIX_STRIP;
		option features.(pb.java).nest_in_file_class = NO;
		enum Color { COLOR_NONE = 0 [features.(pb.go).strip_enum_prefix = STRIP_ENUM_PREFIX_KEEP]; }
		message A {
			int32 Old = 1 [features.enforce_naming_style = STYLE_LEGACY];
			int32 Older = 2 [features.enforce_naming_style = STYLE_LEGACY, features.field_presence = IMPLICIT];
			int32 Oldest = 3 [json_name = "x", features.enforce_naming_style = STYLE_LEGACY];
		}`})
	source, err := protoc.Compile(t.Context(), "a.proto", nil)
	if err != nil {
		t.Fatal(err)
	}
	if fields := source.File.Messages().Get(0).Fields(); !fields.Get(0).HasPresence() || fields.Get(1).HasPresence() || fields.Get(2).JSONName() != "x" {
		t.Errorf("the other options were lost: %v", fields)
	}
}

func TestCommonImportsAreBuiltIn(t *testing.T) {
	enter(t, map[string]string{"a.proto": `syntax = "proto3";
		import "google/api/annotations.proto"; import "google/api/field_behavior.proto"; import "google/type/money.proto";
		import "google/rpc/status.proto"; import "buf/validate/validate.proto"; import "validate/validate.proto";
		import "protoc-gen-openapiv2/options/annotations.proto";
		message A {
			google.type.Money total = 1 [(google.api.field_behavior) = REQUIRED];
			string id = 2 [(buf.validate.field).string.uuid = true, (validate.rules).string.min_len = 1];
		}
		service S { rpc Get(A) returns (google.rpc.Status) { option (google.api.http) = { get: "/a" }; } }`})
	source, err := protoc.Compile(t.Context(), "a.proto", nil)
	if err != nil {
		t.Fatal(err)
	}
	if source.File.Messages().Get(0).Fields().Get(0).Message().Fields().ByName("currency_code") == nil {
		t.Error("Money has no currency_code")
	}
}

func TestAnImportInTwoFoldersComesFromTheRoot(t *testing.T) {
	const header = `syntax = "proto3"; `
	for name, c := range map[string]struct{ order, beside, extra, want string }{
		"only the root has the type": {`import "common.proto"; message Order { Common c = 1; }`, `message Other {}`, "", "from_root"},
		"the package names the root": {`package shop; import "common.proto"; message Order { Common c = 1; }`, `message Common { int32 beside = 1; }`, "", "from_root"},
		"buf.yaml marks the root":    {`import "common.proto"; message Order { Common c = 1; }`, `message Common { int32 beside = 1; }`, "root/shop/buf.yaml", "beside"},
		"nothing tells":              {`import "common.proto"; message Order { Common c = 1; }`, `message Common { int32 beside = 1; }`, "", "-proto-path"},
	} {
		enter(t, map[string]string{
			"root/common.proto":      header + `message Common { int32 from_root = 1; }`,
			"root/shop/common.proto": header + c.beside,
			"root/shop/order.proto":  header + c.order,
			cmp.Or(c.extra, "none"):  "",
		})
		source, err := protoc.Compile(t.Context(), "root/shop/order.proto", nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = string(source.File.Messages().Get(0).Fields().Get(0).Message().Fields().Get(0).Name())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
