"""From a polymer to the arrays that the model and the heads read."""

from collections.abc import Sequence

from unipoly.captions.offline import offline_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.anatomy import polymer_class
from unipoly.chem.chain import Chain
from unipoly.chem.fingerprint import chain_bits
from unipoly.chem.geometry.conformer import make_conformer
from unipoly.chem.graph import periodic_graph
from unipoly.featurise.features import FeatureBatch
from unipoly.featurise.mixtures import Mixture
from unipoly.records import Features, Job, Record, has_several_units


def featurise(job: Job) -> Record:
    """Compute every modality's input in this process. ``many`` does it in parallel and survives crashes."""
    return featurise_batch([job])[0]


def featurise_batch(jobs: Sequence[Job]) -> list[Record]:
    """The same for several jobs, whose descriptors are computed together."""
    chains = [Chain(job.smiles) for job in jobs if not has_several_units(job.smiles)]
    units = zip(chains, FeatureBatch.of(chains) if chains else (), strict=True)
    return [_mixed(Mixture.of(job)) if has_several_units(job.smiles) else _record(job, *next(units)) for job in jobs]


def _mixed(mixture: Mixture) -> Record:
    records = dict(zip(mixture.pieces, featurise_batch(list(mixture.pieces)), strict=True))
    return mixture.record(records.__getitem__)


def _record(job: Job, chain: Chain, features: Features) -> Record:
    conformer = job.conformer
    if conformer is None and job.make_conformer:
        conformer = make_conformer(chain)
    caption = job.caption or offline_caption(chain, job.facts)
    return Record(
        smiles=job.smiles,
        formula=chain.formula,
        caption=caption,
        text=embeddable_text(caption),
        graph=periodic_graph(chain),
        conformer=conformer,
        counts=features.counts,
        bits=chain_bits(chain),
        descriptors=features.descriptors,
        polymer_class=polymer_class(chain),
    )
