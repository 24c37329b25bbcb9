"""The enums of traces."""

from .bases import EnumBase


class TraceTypeQuery(EnumBase):
    TRACE_TYPE_QUERY1 = 0
    TRACE_TYPE_QUERY2 = 1


class DrawDebugTrace(EnumBase):
    NONE = 0
