// Package bson has the API of the MongoDB driver's BSON.
package bson

import (
	"go.mongodb.org/mongo-driver/v2/bson"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.API{Marshal: bson.Marshal, Unmarshal: bson.Unmarshal}
}
