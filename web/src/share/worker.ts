/** Packs and unpacks links and repro zips, away from the page's thread. */
import init, { open_link, open_zip, share, write_zip, type Received, type Shared } from "#share";
import { bytesOf, serve } from "../engine/serve";
import { fromProject, toProject, type Snapshot } from "./project";

export interface Arrival {
  snapshot: Snapshot;
  /** Link options that this release does not have. */
  leftOut: string[];
}

function arrival({ project, unknown_flags }: Received): Arrival {
  return { snapshot: fromProject(project), leftOut: unknown_flags };
}

export class Service {
  async share(snapshot: Snapshot, site: string, diagnostics: string): Promise<Shared> {
    return share(await toProject(snapshot), site, navigator.userAgent, diagnostics);
  }

  async writeZip(snapshot: Snapshot): Promise<Blob> {
    return new Blob([write_zip(await toProject(snapshot))]);
  }

  openLink(url: string): Arrival {
    return arrival(open_link(url));
  }

  async openZip(file: Blob): Promise<Arrival | undefined> {
    const received = open_zip(await bytesOf(file));
    return received && arrival(received);
  }
}

void serve(init(), Service);
