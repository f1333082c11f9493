//go:build tools

package serbench

// Workers are built from these, so go.mod pins them though serbench never links them.
import (
	_ "github.com/mailru/easyjson"
	_ "github.com/mailru/easyjson/gen"
	_ "github.com/tinylib/msgp"
	_ "github.com/tinylib/msgp/msgp"
	_ "google.golang.org/protobuf/cmd/protoc-gen-go"
)
