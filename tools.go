//go:build tools

package serbench

// Workers are built from these, so go.mod pins them though serbench never links them.
import (
	_ "github.com/francoispqt/gojay"
	_ "github.com/gogo/protobuf/protoc-gen-gogofaster"
	_ "github.com/gogo/protobuf/types"
	_ "github.com/mailru/easyjson"
	_ "github.com/mailru/easyjson/gen"
	_ "github.com/planetscale/vtprotobuf/cmd/protoc-gen-go-vtproto"
	_ "github.com/planetscale/vtprotobuf/types/known/timestamppb"
	_ "github.com/tinylib/msgp"
	_ "github.com/tinylib/msgp/msgp"
	_ "github.com/twmb/avro"
	_ "github.com/twmb/avro/ocf"
	_ "google.golang.org/protobuf/cmd/protoc-gen-go"
)
