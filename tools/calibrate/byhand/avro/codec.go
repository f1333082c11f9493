// Package avro gives twmb/avro the users as they are, with a schema made for their values.
package avro

import (
	"bytes"
	"sync"

	"github.com/twmb/avro"

	"serbench/workloads/users"
)

const user = `{"type":"record","name":"User","fields":[
	{"name":"ID","type":"long"},{"name":"Name","type":"string"},{"name":"Email","type":"string"},
	{"name":"Age","type":"long"},{"name":"IsActive","type":"boolean"},
	{"name":"Profile","type":{"type":"record","name":"Profile","fields":[
		{"name":"FirstName","type":"string"},{"name":"LastName","type":"string"},
		{"name":"Bio","type":"string"},{"name":"Avatar","type":"string"},
		{"name":"SocialLinks","type":{"type":"array","items":{"type":"record","name":"Link","fields":[
			{"name":"Platform","type":"string"},{"name":"URL","type":"string"}]}}},
		{"name":"Preferences","type":{"type":"record","name":"Preferences","fields":[
			{"name":"Theme","type":"string"},{"name":"Language","type":"string"},
			{"name":"Notifications","type":{"type":"map","values":"boolean"}},
			{"name":"Privacy","type":{"type":"record","name":"Privacy","fields":[
				{"name":"ProfilePublic","type":"boolean"},{"name":"EmailVisible","type":"boolean"},
				{"name":"ShowActivity","type":"boolean"}]}}]}}]}},
	{"name":"Settings","type":{"type":"record","name":"Settings","fields":[
		{"name":"Language","type":"string"},{"name":"TimeZone","type":"string"},
		{"name":"Features","type":{"type":"array","items":"string"}},
		{"name":"Limits","type":{"type":"map","values":"long"}}]}},
	{"name":"Tags","type":{"type":"array","items":"string"}},
	{"name":"Metadata","type":{"type":"map","values":["null","boolean","long","double","string"]}},
	{"name":"CreatedAt","type":{"type":"long","logicalType":"timestamp-nanos"}}]}`

var (
	one     = avro.MustParse(user)
	many    = avro.MustParse(`{"type":"array","items":` + user + "}")
	buffers = sync.Pool{New: func() any { return new([]byte) }}
)

// Marshal encodes a user.
func Marshal(u *users.User) ([]byte, error) { return encode(one, u) }

// MarshalBatch encodes many.
func MarshalBatch(all *[]users.User) ([]byte, error) { return encode(many, all) }

func encode[T any](s *avro.Schema, v *T) (data []byte, err error) {
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	*buf, err = s.AppendEncode((*buf)[:0], v)
	return bytes.Clone(*buf), err
}

// Unmarshal decodes a user.
func Unmarshal(data []byte, u *users.User) error {
	_, err := one.Decode(data, u)
	return err
}

// UnmarshalBatch decodes many.
func UnmarshalBatch(data []byte, all *[]users.User) error {
	_, err := many.Decode(data, all)
	return err
}
