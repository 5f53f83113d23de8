import { Counter, Gauge, Histogram, Registry } from 'prom-client';

/** Totals by route and event alone. No label holds a caller's name or text. */
export class Metrics {
  readonly registry = new Registry();
  readonly requests = new Counter({
    name: 'lab_requests_total',
    help: 'Requests answered.',
    labelNames: ['route', 'status'],
    registers: [this.registry],
  });
  readonly seconds = new Histogram({
    name: 'lab_request_duration_seconds',
    help: 'Time to answer a request.',
    labelNames: ['route'],
    registers: [this.registry],
  });
  readonly events = new Counter({
    name: 'lab_audit_events_total',
    help: 'Audit events saved.',
    labelNames: ['event', 'severity'],
    registers: [this.registry],
  });
  readonly memory = new Gauge({
    name: 'process_resident_memory_bytes',
    help: 'Resident memory.',
    registers: [this.registry],
    collect() {
      this.set(process.memoryUsage.rss());
    },
  });
}
