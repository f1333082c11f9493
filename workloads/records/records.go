// Package records is a workload of flat rows for files, after the comparison in
// parf/homebase-go-lib.
package records

import (
	"math/rand/v2"

	"github.com/brianvoe/gofakeit/v7"
)

// Record is one record.
type Record struct {
	ID        int64   `json:"id" msgpack:"id" msg:"id" bson:"id" parquet:"id"`
	Name      string  `json:"name" msgpack:"name" msg:"name" bson:"name" parquet:"name"`
	Email     string  `json:"email" msgpack:"email" msg:"email" bson:"email" parquet:"email"`
	Age       int     `json:"age" msgpack:"age" msg:"age" bson:"age" parquet:"age"`
	Score     float64 `json:"score" msgpack:"score" msg:"score" bson:"score" parquet:"score"`
	Active    bool    `json:"active" msgpack:"active" msg:"active" bson:"active" parquet:"active"`
	Category  string  `json:"category" msgpack:"category" msg:"category" bson:"category" parquet:"category"`
	Timestamp int64   `json:"timestamp" msgpack:"timestamp" msg:"timestamp" bson:"timestamp" parquet:"timestamp"`
}

// Generate returns count records, the same ones for the same seed.
func Generate(count int, seed uint64) []Record {
	f := gofakeit.NewFaker(rand.NewPCG(seed, 0), false)
	categories := []string{"Electronics", "Books", "Clothing", "Food", "Sports", "Toys", "Home", "Garden", "Health", "Beauty"}
	// The years that gofakeit's Date covered in 2025; it goes by the clock.
	const from1900, to2026 = -2_208_988_800, 1_767_225_600
	records := make([]Record, count)
	for i := range records {
		records[i] = Record{
			ID: int64(i + 1), Name: f.Name(), Email: f.Email(), Age: f.Number(18, 80), Score: f.Float64Range(0, 100),
			Active: f.Bool(), Category: f.RandomString(categories), Timestamp: from1900 + int64(f.Uint64()%(to2026-from1900)),
		}
	}
	return records
}
