/** Packs and unpacks links and repro zips, away from the page's thread. */
import { expose } from "comlink";
import init, { open_link, open_zip, share, write_zip, type Received, type Shared } from "#share";
import { fromProject, toProject, type Snapshot } from "./project";

export interface Arrival {
  snapshot: Snapshot;
  /** Link options that this release does not have. */
  leftOut: string[];
}

function arrival({ project, unknown_flags }: Received): Arrival {
  return { snapshot: fromProject(project), leftOut: unknown_flags };
}

const service = {
  async share(snapshot: Snapshot, site: string, diagnostics: string): Promise<Shared> {
    await init();
    return share(await toProject(snapshot), site, navigator.userAgent, diagnostics);
  },

  async writeZip(snapshot: Snapshot): Promise<Blob> {
    await init();
    return new Blob([write_zip(await toProject(snapshot))]);
  },

  async openLink(url: string): Promise<Arrival> {
    await init();
    return arrival(open_link(url));
  },

  async openZip(file: Blob): Promise<Arrival | undefined> {
    await init();
    const received = open_zip(new Uint8Array(await file.arrayBuffer()));
    return received && arrival(received);
  },
};

export type Service = typeof service;

expose(service);
