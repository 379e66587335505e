// What a run gives back: commands, events and strings. Also its random numbers.
package main

import pb "holm/v1"

type run struct {
	*pb.Run
	*world
	used     uint64 // Bytes of the outbox.
	spawned  uint64
	commands []byte
}

func padded(size int) int { return (size + recordAlignment - 1) &^ (recordAlignment - 1) }

// Returns their offset in the outbox.
func (r *run) put(bytes []byte) uint64 {
	offset := r.used
	r.used += uint64(padded(len(bytes)))
	copy(r.segments[uint32(pb.SegmentId_SEGMENT_OUTBOX)][offset:r.used], bytes)
	return offset
}

func (r *run) store(text string) handle {
	return handle{at: uint32(r.put([]byte(text))/handleUnit) | localBit, size: uint32(len(text))}
}

// Adds a record of one row. For many rows, one record with them all is much faster.
func (r *run) record(operation, typeCount uint32, parts ...[]byte) {
	r.commands = append(r.commands, bytesOf([]uint32{operation, 1, typeCount, 0})...)
	for _, part := range parts {
		r.commands = append(r.commands, part...)
		r.commands = append(r.commands, make([]byte, padded(len(part))-len(part))...)
	}
}

func send[T any](r *run, typeName string, event T) {
	r.record(opSend, 1, bytesOf([]uint32{r.ids[typeName]}), bytesOf([]T{event}))
}

func despawn(r *run, e entity) { r.record(opDespawn, 0, bytesOf([]entity{e})) }

func spawn[T any](r *run, typeName string, component T) entity {
	r.record(opSpawn, 1, bytesOf([]uint32{r.ids[typeName]}), bytesOf([]T{component}))
	n, free := r.spawned, uint64(r.Spawning.Free)
	r.spawned++
	p := (n/spawnBlock*uint64(r.Spawning.Lanes)+uint64(r.Spawning.Lane))*spawnBlock + n%spawnBlock
	if p < free {
		return array[entity](r, pb.SegmentId_SEGMENT_FREE, 0, free)[free-1-p]
	}
	return entity(1<<32 + uint64(r.Slots) + p - free)
}

// From 0 up to 1, by SplitMix64.
func (r *run) unitFloat() float32 {
	r.Random += randomStep
	bits := r.Random
	bits = (bits ^ bits>>30) * scrambleFirst
	bits = (bits ^ bits>>27) * scrambleSecond
	return float32((bits^bits>>31)>>40) / (1 << 24)
}
