// Slices over shared memory. Each is good until its run ends.
package main

import (
	"os"
	"syscall"
	"unsafe"

	pb "holm/v1"
)

type entity uint64

// A string or a list.
type handle struct {
	at   uint32
	size uint32
}

type world struct {
	ids      map[string]uint32 // Of types, by name.
	segments map[uint32][]byte
}

// A segment that comes again has grown.
func (w *world) mapSegments(segments []*pb.Segment) {
	for _, segment := range segments {
		mode, rights := os.O_RDONLY, syscall.PROT_READ
		if segment.Writable {
			mode, rights = os.O_RDWR, syscall.PROT_READ|syscall.PROT_WRITE
		}
		if old := w.segments[segment.Id]; old != nil {
			must(syscall.Munmap(old))
		}
		file, err := os.OpenFile(segment.Path, mode, 0)
		must(err)
		w.segments[segment.Id], err = syscall.Mmap(int(file.Fd()), 0, int(segment.Size), rights, syscall.MAP_SHARED)
		must(err)
		must(file.Close())
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func array[T any](r *run, segment pb.SegmentId, offset, rows uint64) []T {
	if rows == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&r.segments[uint32(segment)][offset])), rows)
}

func view[T any](r *run, v *pb.View) []T {
	return array[T](r, pb.SegmentId(v.Segment), v.Offset, v.Rows)
}

func column[T any](r *run, chunk *pb.Chunk, term int, typeName string) []T {
	segment := pb.SegmentId_SEGMENT_FIRST_TYPE + pb.SegmentId(r.ids[typeName])
	return array[T](r, segment, uint64(chunk.Columns[term]), uint64(chunk.Rows))
}

func entitiesOf(r *run, chunk *pb.Chunk) []entity {
	return array[entity](r, pb.SegmentId_SEGMENT_ENTITIES, chunk.Entities, uint64(chunk.Rows))
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}
