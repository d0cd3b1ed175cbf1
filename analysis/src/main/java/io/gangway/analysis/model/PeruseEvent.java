package io.gangway.analysis.model;

/** PERUSE's events, in the order of their record types. */
public enum PeruseEvent {
  REQ_ACTIVATE,
  REQ_MATCH_UNEX,
  REQ_INSERT_IN_POSTED_Q,
  REQ_REMOVE_FROM_POSTED_Q,
  REQ_XFER_BEGIN,
  REQ_XFER_CONTINUE,
  REQ_XFER_END,
  REQ_COMPLETE,
  REQ_NOTIFY,
  MSG_ARRIVED,
  MSG_INSERT_IN_UNEX_Q,
  MSG_REMOVE_FROM_UNEX_Q,
  MSG_MATCH_POSTED_REQ,
  SEARCH_POSTED_Q_BEGIN,
  SEARCH_POSTED_Q_END,
  SEARCH_UNEX_Q_BEGIN,
  SEARCH_UNEX_Q_END;

  /** Tells whether a request that reports this event has just met its other side. */
  public boolean showsMatch() {
    return this == REQ_MATCH_UNEX || this == MSG_MATCH_POSTED_REQ || this == REQ_XFER_BEGIN;
  }
}
